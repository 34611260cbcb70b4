#include "analysis/inference/importance.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <boost/random/sobol.hpp>
#include <cmath>
#include <numeric>

namespace limen {
namespace {

using Eigen::ArrayXd;
using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr Index adapting_points = 400;
constexpr int most_rounds = 25;
constexpr double wanted_size = 1000;
constexpr Index most_points = 64'000;

/// Each coordinate is Student's t with 4 degrees of freedom, whose quantile has a closed form.
class Proposal {
 public:
  Proposal(VectorXd centre, const MatrixXd& covariance)
      : centre_(std::move(centre)), root_(covariance.llt().matrixL()), numbers_(centre_.size()) {}

  /// Adds points, each with the log of its density over the proposal's.
  void draw(Index count, const std::function<double(std::span<const double>)>& log_density) {
    const Index first = points.cols();
    points.conservativeResize(centre_.size(), first + count);
    log_ratios.conservativeResize(first + count);
    VectorXd standard(centre_.size());
    for (Index point = first; point < first + count; ++point) {
      double product = 1;
      for (double& t : standard) {
        const double share = (static_cast<double>(numbers_() >> 12U) + 0.5) * 0x1p-52;
        const double root = std::sqrt(4 * share * (1 - share));
        t = std::copysign(2 * std::sqrt(std::max(0.0, std::cos(std::acos(root) / 3) / root - 1)),
                          share - 0.5);
        product *= 1 + t * t / 4;
      }
      points.col(point) = centre_ + root_.lazyProduct(standard);
      const double found =
          log_density({points.col(point).data(), static_cast<std::size_t>(centre_.size())});
      log_ratios[point] = std::isfinite(found) ? found + 2.5 * std::log(product) : -1e100;
    }
  }

  /// A power below 1 flattens them.
  [[nodiscard]] ArrayXd weights(double power = 1) const {
    const ArrayXd raw = (power * (log_ratios - log_ratios.maxCoeff())).exp();
    return raw / raw.sum();
  }

  MatrixXd points;
  ArrayXd log_ratios;

 private:
  VectorXd centre_;
  MatrixXd root_;
  boost::random::sobol numbers_;
};

double size_of(const ArrayXd& weights) { return 1 / weights.square().sum(); }

}  // namespace

WeightedPoints sample_by_importance(
    const std::function<double(std::span<const double>)>& log_density,
    const std::vector<double>& centre, const std::vector<double>& scales) {
  const Index size = std::ssize(centre);
  Proposal proposal(Eigen::Map<const VectorXd>(centre.data(), size),
                    Eigen::Map<const VectorXd>(scales.data(), size).cwiseAbs2().asDiagonal());
  for (int round = 0, settled = 0; round < most_rounds && settled < 2; ++round) {
    proposal.draw(adapting_points, log_density);
    // While a few points hold all the weight, tempering keeps the next proposal from collapsing on
    // them.
    double power = 1;
    while (size_of(proposal.weights(power)) < adapting_points / 12.0 && power > 1e-12) power /= 2;
    settled += power == 1 ? 1 : 0;
    const ArrayXd weights = proposal.weights(power);
    const VectorXd mean = proposal.points * weights.matrix();
    const MatrixXd scaled =
        (proposal.points.colwise() - mean) * weights.sqrt().matrix().asDiagonal();
    proposal = Proposal(mean, 0.8 * scaled * scaled.transpose());
  }
  proposal.draw(2048, log_density);
  while (size_of(proposal.weights()) < wanted_size && proposal.points.cols() < most_points)
    proposal.draw(proposal.points.cols(), log_density);

  const ArrayXd weights = proposal.weights();
  WeightedPoints result{.weights = {weights.begin(), weights.end()},
                        .effective_size = size_of(weights)};
  for (const auto& point : proposal.points.colwise())
    result.points.emplace_back(point.begin(), point.end());
  return result;
}

Estimate weighted_quantiles(std::span<const double> values, std::span<const double> weights) {
  std::vector<std::pair<double, double>> sorted(values.size());
  std::ranges::transform(values, weights, sorted.begin(), [](double value, double weight) {
    return std::pair{value, weight};
  });
  std::ranges::sort(sorted, {}, &std::pair<double, double>::first);
  double below = 0;
  for (auto& [value, weight] : sorted) weight = below += weight;
  const auto at = [&](double share) {
    return std::ranges::lower_bound(sorted, share * below, {}, &std::pair<double, double>::second)
        ->first;
  };
  return {at(0.5), at(0.025), at(0.975)};
}

}  // namespace limen
