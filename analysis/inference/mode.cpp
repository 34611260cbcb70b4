#include "analysis/inference/mode.h"

#include <nlopt.h>

#include <Eigen/Eigenvalues>
#include <cmath>
#include <stdexcept>

namespace limen {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

VectorXd widths_of(const std::vector<Interval>& intervals) {
  return VectorXd::NullaryExpr(std::ssize(intervals), [&](Index axis) {
    return intervals[axis].high - intervals[axis].low;
  });
}

/// The optimiser works in units of the range of starts.
struct Climb {
  Chain& chain;
  VectorXd units;
  Chain::State best;

  static double height(unsigned size, const double* point, double* gradient, void* data) {
    Climb& self = *static_cast<Climb*>(data);
    const Chain::State state =
        self.chain.state_at(Eigen::Map<const VectorXd>(point, size).cwiseProduct(self.units));
    const bool possible = std::isfinite(state.log_density);
    if (gradient != nullptr)
      Eigen::Map<VectorXd>(gradient, size) = state.gradient.cwiseProduct(self.units);
    if (state.log_density > self.best.log_density) self.best = state;
    return possible ? state.log_density : self.best.log_density - 1e4;
  }
};

Chain::State random_start(Chain& chain) {
  const std::vector<Interval> starts = chain.density().starts();
  VectorXd point(starts.size());
  for (int attempt = 0; attempt < 1000; ++attempt) {
    for (Index axis = 0; axis < point.size(); ++axis)
      point[axis] = std::lerp(starts[axis].low, starts[axis].high, chain.uniform());
    if (Chain::State start = chain.state_at(point); std::isfinite(start.log_density)) return start;
  }
  throw std::runtime_error("no starting point has any probability");
}

}  // namespace

Chain::State climb_from_anywhere(Chain& chain) {
  const Chain::State start = random_start(chain);
  const std::vector<Interval> walls = chain.density().walls();
  // Powers of two convert exactly, so that a point on a wall stays on it.
  Climb climb{chain, widths_of(chain.density().starts()).unaryExpr([](double width) {
                return std::exp2(std::round(std::log2(width / 30)));
              }),
              start};
  const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser(
      nlopt_create(NLOPT_LD_LBFGS, static_cast<unsigned>(walls.size())), nlopt_destroy);
  for (int axis = 0; axis < std::ssize(walls); ++axis) {
    nlopt_set_lower_bound(optimiser.get(), axis, walls[axis].low / climb.units[axis]);
    nlopt_set_upper_bound(optimiser.get(), axis, walls[axis].high / climb.units[axis]);
  }
  nlopt_set_max_objective(optimiser.get(), Climb::height, &climb);
  nlopt_set_vector_storage(optimiser.get(), 20);
  nlopt_set_ftol_abs(optimiser.get(), 1e-3);
  nlopt_set_maxeval(optimiser.get(), 300);
  // A line search can fail at a kink, well short of the top. Starting afresh gets past it.
  for (int attempt = 0; attempt < 8; ++attempt) {
    const double before = climb.best.log_density;
    VectorXd point = climb.best.point.cwiseQuotient(climb.units);
    double height = 0;
    nlopt_optimize(optimiser.get(), point.data(), &height);
    if (climb.best.log_density < before + 0.5) break;
  }
  return climb.best;
}

Peak peak_at(Chain& chain, const Chain::State& top) {
  const std::vector<Interval> walls = chain.density().walls();
  const VectorXd widths = widths_of(chain.density().starts());
  const Index size = top.point.size();
  Eigen::MatrixXd curvature = Eigen::MatrixXd::Zero(size, size);
  for (Index axis = 0; axis < size; ++axis) {
    const bool upward = walls[axis].high - top.point[axis] >= top.point[axis] - walls[axis].low;
    const double nudge = (upward ? 2e-3 : -2e-3) * widths[axis];
    const Chain::State near = chain.state_at(top.point + nudge * VectorXd::Unit(size, axis));
    if (std::isfinite(near.log_density))
      curvature.col(axis) = (top.gradient - near.gradient) / nudge;
  }
  Eigen::MatrixXd precision = (curvature + curvature.transpose()) / 2;
  // Against a wall, the density falls off exponentially at the rate of its gradient.
  precision.diagonal() += top.gradient.cwiseAbs2();
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> axes(widths.asDiagonal() * precision *
                                                            widths.asDiagonal());
  const Eigen::MatrixXd root =
      widths.asDiagonal() * axes.eigenvectors() *
      (axes.eigenvalues().array().abs() + 12).rsqrt().matrix().asDiagonal();
  return {top, {top.point, root * root.transpose()}};
}

}  // namespace limen
