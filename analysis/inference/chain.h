#pragma once

#include <Eigen/Core>
#include <boost/random/mersenne_twister.hpp>

#include "analysis/inference/density.h"
#include "analysis/inference/regions.h"
#include "analysis/inference/transition.h"

namespace limen {

/// One chain of the No-U-Turn Sampler (Hoffman & Gelman 2014), with multinomial draws (Betancourt
/// 2017) and trajectories that bounce off the density's walls (Neal 2011).
class Chain {
 public:
  struct State {
    Eigen::VectorXd point, gradient;
    double log_density = 0;
  };

  Chain(std::unique_ptr<Density> density, std::uint64_t seed);

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] Density& density() const { return *density_; }
  [[nodiscard]] State state_at(Eigen::VectorXd point);
  void move_to(State state) { state_ = std::move(state); }
  double uniform();
  Eigen::VectorXd normals();

  /// At random, by the point's memberships.
  std::size_t choose_region(const Regions& regions);
  /// Tries jumps from a region to the matching point of another (Pompe, Holmes & Łatuszyński 2020),
  /// and gives the region that it ends in.
  std::size_t jump(const Regions& regions, std::size_t region);
  /// One trajectory, through the density times the membership of that region.
  Transition advance(const Regions& regions, std::size_t region, double step_size, int most_depth);
  [[nodiscard]] std::size_t gradients() const { return gradients_; }

 private:
  struct Particle;
  struct Tree;
  class Trajectory;

  void evaluate(State& state);

  std::unique_ptr<Density> density_;
  std::vector<Interval> walls_;
  boost::random::mt19937_64 bits_;
  State state_;
  std::size_t gradients_ = 0;
};

}  // namespace limen
