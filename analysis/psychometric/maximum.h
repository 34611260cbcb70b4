#pragma once

#include "analysis/psychometric/likelihood.h"

namespace limen {

/// The binomial maximum-likelihood fit of some groups together.
struct Maximum {
  std::vector<Curve> curves;
  double log_likelihood = 0;
  int parameters = 0;
};

/// Each group must have two levels or more.
Maximum maximise(const PsychometricModel& model, std::span<const Counts> groups);

}  // namespace limen
