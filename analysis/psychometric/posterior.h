#pragma once

#include "analysis/psychometric/likelihood.h"

namespace limen {

struct CurvePosterior {
  /// By group, then draw.
  std::vector<std::vector<Curve>> curves;
  /// By draw.
  std::vector<double> correlations, weights;
  /// Whether there are enough effective draws to trust an interval.
  bool reliable = false;
};

/// Beta-binomial. `start` has a curve for each group.
CurvePosterior curve_posterior(const PsychometricModel& model, std::span<const Counts> groups,
                               std::span<const Curve> start);

}  // namespace limen
