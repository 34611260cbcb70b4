#include "analysis/psychometric/goodness.h"

#include <algorithm>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>

namespace limen {

double deviance(const Counts& counts, const Curve& curve) {
  double saturated = 0;
  for (const Count& count : counts) {
    for (const int part : {count.yes, count.trials - count.yes})
      saturated += part > 0 ? part * std::log(1.0 * part / count.trials) : 0;
  }
  return std::max(0.0, 2 * (saturated - log_likelihood(counts, curve, 0)));
}

ChiSquare chi_square(double value, int df) {
  const double at_least_zero = std::max(0.0, value);
  return {at_least_zero, df, boost::math::gamma_q(df / 2.0, at_least_zero / 2)};
}

std::optional<ChiSquare> goodness_of_fit(Counts counts, const Curve& curve, int parameters) {
  struct Bin {
    double excess = 0, variance = 0;
  };
  std::ranges::stable_sort(counts, {}, &Count::level);
  std::vector<Bin> bins(1);
  for (const auto& [level, yes, trials] : counts) {
    if (bins.back().variance >= 1) bins.emplace_back();
    const double p = curve.chance_at(level);
    bins.back() = {bins.back().excess + yes - trials * p,
                   bins.back().variance + trials * p * (1 - p)};
  }
  if (const Bin last = bins.back(); last.variance < 1 && bins.size() > 1) {
    bins.pop_back();
    bins.back() = {bins.back().excess + last.excess, bins.back().variance + last.variance};
  }
  if (std::ssize(bins) <= parameters) return std::nullopt;
  double sum = 0;
  for (const Bin& bin : bins) sum += bin.excess * bin.excess / bin.variance;
  return chi_square(sum, static_cast<int>(bins.size()) - parameters);
}

}  // namespace limen
