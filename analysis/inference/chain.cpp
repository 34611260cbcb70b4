#include "analysis/inference/chain.h"

#include <Eigen/Cholesky>
#include <boost/random/normal_distribution.hpp>
#include <boost/random/uniform_01.hpp>
#include <cmath>
#include <optional>

namespace limen {
namespace {

using Eigen::VectorXd;

/// An error in the energy beyond which a trajectory has left the distribution.
constexpr double divergence = 1000;
constexpr int most_bounces = 200;
/// Each costs one evaluation, against a dozen for a trajectory.
constexpr int jumps = 4;

double log_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

}  // namespace

struct Chain::Particle {
  State state;
  VectorXd momentum, velocity;
  /// With the region's membership.
  double log_density = 0;
  VectorXd force;

  [[nodiscard]] double energy() const { return momentum.dot(velocity) / 2 - log_density; }
};

/// A stretch of a trajectory, in the order in which it was built.
struct Chain::Tree {
  State choice;
  double log_weight;
  VectorXd first_point, first_momentum, last_point, last_momentum;
};

class Chain::Trajectory {
 public:
  Trajectory(Chain& chain, const Regions& regions, std::size_t region)
      : chain_(chain),
        regions_(regions),
        region_(region),
        covariance_(regions[region].covariance) {}

  Particle launch() {
    Particle particle{chain_.state_, regions_[region_].whitener.transpose() * chain_.normals()};
    particle.velocity = covariance_ * particle.momentum;
    feel(particle);
    transition.energy = particle.energy();
    return particle;
  }

  /// Goes on for 2^depth steps. Gives nothing if they turn back on themselves, or diverge.
  std::optional<Tree> build(Particle& end, double step, int depth) {
    if (depth == 0) return leaf(end, step);
    std::optional<Tree> first = build(end, step, depth - 1);
    if (!first) return std::nullopt;
    std::optional<Tree> second = build(end, step, depth - 1);
    if (!second) return std::nullopt;
    first->log_weight = log_sum(first->log_weight, second->log_weight);
    if (std::log(chain_.uniform()) < second->log_weight - first->log_weight)
      first->choice = std::move(second->choice);
    first->last_point = std::move(second->last_point);
    first->last_momentum = std::move(second->last_momentum);
    if (turned(step * (first->last_point - first->first_point), first->first_momentum,
               first->last_momentum))
      return std::nullopt;
    return first;
  }

  /// Stan's sum of momenta stands in for the span only if there has been no bounce.
  static bool turned(const VectorXd& span, const VectorXd& first, const VectorXd& last) {
    return span.dot(first) < 0 || span.dot(last) < 0;
  }

  Transition transition;

 private:
  std::optional<Tree> leaf(Particle& end, double step) {
    ++transition.steps;
    const double error = leap(end, step) ? end.energy() - transition.energy : NAN;
    if (!(error < divergence)) {
      transition.divergent = true;
      return std::nullopt;
    }
    transition.acceptance += std::min(1.0, std::exp(-error));
    return Tree{end.state, -error, end.state.point, end.momentum, end.state.point, end.momentum};
  }

  void feel(Particle& particle) const {
    particle.force = particle.state.gradient;
    particle.log_density = particle.state.log_density +
                           log_membership(regions_, region_, particle.state.point, particle.force);
  }

  bool leap(Particle& particle, double step) {
    const auto kick = [&] {
      particle.momentum += step / 2 * particle.force;
      particle.velocity.noalias() = covariance_ * particle.momentum;
    };
    kick();
    if (!drift(particle, step)) return false;
    chain_.evaluate(particle.state);
    feel(particle);
    kick();
    return true;
  }

  bool drift(Particle& particle, double time) const {
    VectorXd& point = particle.state.point;
    for (int bounce = 0; bounce < most_bounces; ++bounce) {
      double share = 1;
      Eigen::Index hit = -1;
      for (Eigen::Index axis = 0; axis < point.size(); ++axis) {
        const double move = time * particle.velocity[axis];
        const double room =
            (move > 0 ? chain_.walls_[axis].high : chain_.walls_[axis].low) - point[axis];
        if (std::abs(room) >= share * std::abs(move)) continue;
        share = std::abs(room / move);
        hit = axis;
      }
      point += share * time * particle.velocity;
      if (hit < 0) return true;
      point[hit] = std::clamp(point[hit], chain_.walls_[hit].low, chain_.walls_[hit].high);
      const double push = 2 * particle.velocity[hit] / covariance_(hit, hit);
      particle.momentum[hit] -= push;
      particle.velocity -= push * covariance_.col(hit);
      time *= 1 - share;
    }
    return false;
  }

  Chain& chain_;
  const Regions& regions_;
  std::size_t region_;
  const Eigen::MatrixXd& covariance_;
};

Chain::Chain(std::unique_ptr<Density> density, std::uint64_t seed)
    : density_(std::move(density)), walls_(density_->walls()), bits_(seed) {}

double Chain::uniform() { return boost::random::uniform_01<double>()(bits_); }

VectorXd Chain::normals() {
  VectorXd draws(walls_.size());
  for (double& draw : draws) draw = boost::random::normal_distribution<double>()(bits_);
  return draws;
}

void Chain::evaluate(State& state) {
  ++gradients_;
  state.log_density = density_->log_density({state.point.data(), walls_.size()},
                                            {state.gradient.data(), walls_.size()});
}

Chain::State Chain::state_at(VectorXd point) {
  State state{.gradient = VectorXd::Zero(point.size()), .log_density = -HUGE_VAL};
  state.point = std::move(point);
  for (std::size_t axis = 0; axis < walls_.size(); ++axis) {
    const double place = state.point[static_cast<Eigen::Index>(axis)];
    if (!(place >= walls_[axis].low && place <= walls_[axis].high)) return state;
  }
  evaluate(state);
  return state;
}

std::size_t Chain::choose_region(const Regions& regions) {
  if (regions.size() == 1) return 0;
  const VectorXd logs = log_memberships(regions, state_.point);
  Eigen::Index region = 0;
  for (double left = uniform(); region + 1 < logs.size() && (left -= std::exp(logs[region])) > 0;)
    ++region;
  return region;
}

std::size_t Chain::jump(const Regions& regions, std::size_t region) {
  if (regions.size() == 1) return 0;
  const auto count = std::ssize(regions);
  auto from = static_cast<Eigen::Index>(region);
  VectorXd logs = log_memberships(regions, state_.point);
  for (int attempt = 0; attempt < jumps; ++attempt) {
    const Eigen::Index to =
        (from + 1 + static_cast<Eigen::Index>(uniform() * static_cast<double>(count - 1))) % count;
    const Region& here = regions[from];
    const Region& there = regions[to];
    State landing =
        state_at(there.centre + there.root * (here.whitener * (state_.point - here.centre)));
    VectorXd landing_logs = log_memberships(regions, landing.point);
    const double gain = (landing.log_density + landing_logs[to] + there.log_volume) -
                        (state_.log_density + logs[from] + here.log_volume);
    if (std::log(uniform()) < gain) {
      state_ = std::move(landing);
      logs = std::move(landing_logs);
      from = to;
    }
  }
  return from;
}

Transition Chain::advance(const Regions& regions, std::size_t region, double step_size,
                          int most_depth) {
  Trajectory trajectory(*this, regions, region);
  Particle ahead = trajectory.launch();
  Particle behind = ahead;
  Transition& transition = trajectory.transition;
  for (double log_weight = 0; transition.depth < most_depth;) {
    const bool forward = uniform() < 0.5;
    std::optional<Tree> tree = trajectory.build(forward ? ahead : behind,
                                                forward ? step_size : -step_size, transition.depth);
    if (!tree) break;
    ++transition.depth;
    if (std::log(uniform()) < tree->log_weight - log_weight) state_ = std::move(tree->choice);
    log_weight = log_sum(log_weight, tree->log_weight);
    if (Trajectory::turned(ahead.state.point - behind.state.point, behind.momentum, ahead.momentum))
      break;
  }
  transition.log_density = state_.log_density;
  transition.acceptance /= transition.steps;
  transition.step_size = step_size;
  return transition;
}

}  // namespace limen
