#include "analysis/inference/tempering.h"

#include <Eigen/Core>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_01.hpp>
#include <random>

#include "analysis/parallel.h"

namespace limen {
namespace {

constexpr Eigen::Index members = 500;

class Population {
 public:
  Population(LogLikelihood likelihood, std::size_t dimensions, std::uint64_t seed,
             std::size_t chain)
      : likelihood_(std::move(likelihood)), points_(dimensions, members), logs_(members) {
    std::seed_seq sequence{seed, seed >> 32U, std::uint64_t{chain}};
    bits_.seed(sequence);
  }

  void cool() {
    for (double& coordinate : points_.reshaped()) coordinate = uniform();
    for (Eigen::Index member = 0; member < members; ++member)
      logs_[member] = evaluate(points_.col(member));
    while (power_ < 1) {
      // The longest step that keeps half the population's effective size.
      double step = 1 - power_;
      Eigen::ArrayXd weights;
      const auto too_uneven = [&] {
        weights = (step * (logs_ - logs_.maxCoeff())).exp();
        return 2 * weights.sum() * weights.sum() < members * weights.square().sum();
      };
      bool arrives = true;
      while (too_uneven()) {
        arrives = false;
        step *= 0.8;
      }
      power_ = arrives ? 1 : power_ + step;
      resample(weights);
      move(3);
    }
  }

  void move(std::size_t sweeps) {
    const double usual = 2.38 / std::sqrt(2.0 * static_cast<double>(points_.rows()));
    Eigen::VectorXd proposal(points_.rows());
    for (std::size_t turn = 0; turn < sweeps * members; ++turn) {
      const auto member = static_cast<Eigen::Index>(turn % members);
      const Eigen::Index first = other_than(member);
      const Eigen::Index second = other_than(member);
      // A whole difference carries a member from one mode to another, and a short one suits a
      // mode that is narrower than the population.
      const double length = uniform() < 0.25 ? 1 : usual * std::exp(0.5 - 2 * uniform());
      proposal = points_.col(member) + length * (points_.col(first) - points_.col(second));
      for (double& coordinate : proposal) coordinate += 1e-6 * (uniform() - 0.5);
      if (proposal.minCoeff() <= 0 || proposal.maxCoeff() >= 1) continue;
      if (const double log = evaluate(proposal);
          std::log(uniform()) < power_ * (log - logs_[member])) {
        points_.col(member) = proposal;
        logs_[member] = log;
      }
    }
  }

  void add_to(Sample& sample) const {
    for (Eigen::Index member = 0; member < members; ++member) {
      for (Eigen::Index axis = 0; axis < points_.rows(); ++axis)
        sample.draws[axis].push_back(points_(axis, member));
      sample.transitions.push_back({.log_density = logs_[member]});
    }
    sample.gradients += evaluations_;
  }

 private:
  double uniform() { return boost::random::uniform_01<double>()(bits_); }

  Eigen::Index other_than(Eigen::Index member) {
    return (member + 1 + static_cast<Eigen::Index>(uniform() * (members - 1))) % members;
  }

  double evaluate(const Eigen::Ref<const Eigen::VectorXd>& point) {
    ++evaluations_;
    return likelihood_({point.data(), static_cast<std::size_t>(point.size())});
  }

  /// Systematic, so that kin stay side by side, where the diagnostics see how alike they still are.
  void resample(const Eigen::ArrayXd& weights) {
    std::vector<Eigen::Index> parents;
    const double gap = weights.sum() / members;
    double ahead = gap * uniform();
    for (Eigen::Index parent = 0; std::ssize(parents) < members;) {
      for (; ahead > weights[parent] && parent + 1 < members; ++parent) ahead -= weights[parent];
      parents.push_back(parent);
      ahead += gap;
    }
    points_ = points_(Eigen::all, parents).eval();
    logs_ = logs_(parents).eval();
  }

  LogLikelihood likelihood_;
  boost::random::mt19937_64 bits_;
  Eigen::MatrixXd points_;
  Eigen::ArrayXd logs_;
  /// What the likelihood is raised to.
  double power_ = 0;
  std::size_t evaluations_ = 0;
};

}  // namespace

Sample sample_by_tempering(const std::function<LogLikelihood()>& make_likelihood,
                           std::size_t dimensions, const SamplerSettings& settings) {
  std::vector<Population> populations;
  for (std::size_t chain = 0; chain < settings.chains; ++chain)
    populations.emplace_back(make_likelihood(), dimensions, settings.seed, chain);
  for_each_in_parallel(settings.chains, [&](std::size_t chain) { populations[chain].cool(); });
  for (std::size_t sweeps = 6 * dimensions;; sweeps += sweeps / 2) {
    for_each_in_parallel(settings.chains,
                         [&](std::size_t chain) { populations[chain].move(sweeps); });
    Sample sample{settings.chains, std::vector<std::vector<double>>(dimensions)};
    for (const Population& population : populations) population.add_to(sample);
    for (const std::vector<double>& draws : sample.draws)
      sample.diagnostics.push_back(diagnose(draws, sample.chains));
    if (sample.converged() || sample.gradients >= settings.most_gradients) return sample;
  }
}

}  // namespace limen
