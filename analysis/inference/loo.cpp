#include "analysis/inference/loo.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/statistics/mean.h"

namespace limen {
namespace {

using Eigen::ArrayXd;

/// The mean of log(1 − θx). One logarithm serves a product of eight factors, each of which is
/// within 1e±30.
double mean_log(const ArrayXd& excesses, double theta) {
  constexpr Eigen::Index factors = 8;
  double sum = 0;
  double product = 1;
  for (Eigen::Index at = 0; at < excesses.size(); at += factors) {
    product *= (1 - theta * excesses.segment(at, std::min(factors, excesses.size() - at))).prod();
    if (product > 1e50 || product < 1e-50) sum += std::log(std::exchange(product, 1));
  }
  return (sum + std::log(product)) / static_cast<double>(excesses.size());
}

struct Pareto {
  double shape, scale;

  [[nodiscard]] double quantile(double share) const {
    return scale * std::expm1(-shape * std::log1p(-share)) / shape;
  }
};

/// Zhang & Stephens (2009), for excesses in rising order, with the shape then drawn towards 0.5 by
/// the weight of ten draws (Vehtari et al. 2024).
Pareto fit_pareto(const ArrayXd& excesses) {
  const auto count = static_cast<double>(excesses.size());
  const double points = 30 + std::floor(std::sqrt(count));
  const double quartile = excesses[std::lround(count / 4) - 1];
  const ArrayXd ranks = ArrayXd::LinSpaced(std::lround(points), 0.5, points - 0.5);
  const ArrayXd thetas = 1 / excesses.maxCoeff() + (1 - (points / ranks).sqrt()) / (3 * quartile);
  const ArrayXd profile = thetas.unaryExpr([&](double theta) {
    const double shape = mean_log(excesses, theta);
    return count * (std::log(-theta / shape) - shape - 1);
  });
  const ArrayXd weights = (profile - profile.maxCoeff()).exp();
  const double theta = (thetas * weights).sum() / weights.sum();
  const double shape = mean_log(excesses, theta);
  return {(shape * count + 5) / (count + 10), -shape / theta};
}

}  // namespace

// A draw's weight is 1/p, so outside the smoothed tail each adds 1 to the weighted sum of p.
LeftOut leave_out(std::span<float> chances) {
  const auto draws = static_cast<double>(chances.size());
  const auto tail =
      static_cast<std::ptrdiff_t>(std::ceil(std::min(draws / 5, 3 * std::sqrt(draws))));
  std::ranges::nth_element(chances, chances.begin() + tail);
  std::sort(chances.begin(), chances.begin() + tail, std::greater{});
  const Eigen::Map<const Eigen::ArrayXf> all(chances.data(), std::ssize(chances));
  const double cutoff = 1.0 / chances[tail];
  ArrayXd weights = all.head(tail).cast<double>().inverse();
  LeftOut result{.fitted = std::log(all.cast<double>().mean())};
  // A tail with many ties has no shape to fit. Unless it is flat, it counts as too heavy.
  result.pareto_k = weights.maxCoeff() < 1.01 * cutoff ? 0 : 1;
  if (const Pareto pareto = fit_pareto(weights - cutoff);
      std::isfinite(pareto.shape) && pareto.shape != 0) {
    const double greatest = weights.maxCoeff();
    for (Eigen::Index rank = 0; rank < tail; ++rank) {
      weights[rank] = std::min(
          greatest,
          cutoff + pareto.quantile((static_cast<double>(rank) + 0.5) / static_cast<double>(tail)));
    }
    result.pareto_k = pareto.shape;
  }
  const auto body = all.tail(all.size() - tail).cast<double>();
  result.elpd = std::log(
      (static_cast<double>(body.size()) + (weights * all.head(tail).cast<double>()).sum()) /
      (body.inverse().sum() + weights.sum()));
  return result;
}

Loo::Loo(std::span<const LeftOut> observations)
    : greatest_k(std::ranges::max(observations, {}, &LeftOut::pareto_k).pareto_k) {
  Mean each;
  for (const LeftOut& observation : observations) {
    each.add(observation.elpd);
    elpd += observation.elpd;
    effective_parameters += observation.fitted - observation.elpd;
    if (observation.pareto_k > 0.7) ++unreliable;
  }
  standard_error = each.count() * each.standard_error().value_or(0);
}

Estimate gain(std::span<const LeftOut> model, std::span<const LeftOut> against) {
  Mean each;
  for (std::size_t index = 0; index < model.size(); ++index)
    each.add(model[index].elpd - against[index].elpd);
  const double sum = each.count() * each.value().value_or(0);
  const double reach = 1.959964 * each.count() * each.standard_error().value_or(0);
  return {sum, sum - reach, sum + reach};
}

}  // namespace limen
