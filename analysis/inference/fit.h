#pragma once

#include "analysis/inference/loo.h"
#include "analysis/inference/sampler.h"

namespace limen {

/// One model on one observer's trials.
struct Fit {
  Sample sample;
  /// One for each trial.
  std::vector<LeftOut> scores;
};

struct Marginal {
  double mean = 0, sd = 0;
  Estimate quantiles;
  Diagnostics diagnostics;
};

/// A fit without its draws.
struct FitSummary {
  FitSummary() = default;
  explicit FitSummary(const Fit& fit);

  std::vector<Marginal> parameters;
  /// The worst of the parameters'.
  Diagnostics diagnostics;
  std::vector<LeftOut> scores;
  std::size_t draws = 0, divergences = 0, gradients = 0;
};

}  // namespace limen
