#pragma once

#include <functional>
#include <span>
#include <vector>

#include "analysis/inference/loo.h"

namespace limen {

struct WeightedPoints {
  std::vector<std::vector<double>> points;
  /// They sum to 1.
  std::vector<double> weights;
  double effective_size = 0;
};

/// Adaptive importance sampling on Sobol points, for a density of a few unbounded coordinates. It
/// starts from a t distribution about `centre`, with these scales, and uses no random numbers.
WeightedPoints sample_by_importance(
    const std::function<double(std::span<const double>)>& log_density,
    const std::vector<double>& centre, const std::vector<double>& scales);

/// `values` may be infinite.
Estimate weighted_quantiles(std::span<const double> values, std::span<const double> weights);

}  // namespace limen
