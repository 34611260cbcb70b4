#pragma once

#include "analysis/inference/fit.h"
#include "analysis/tracking/likelihood.h"

namespace limen::tracking {

/// Raise this with any change that alters a fit, so that kept fits are made again.
inline constexpr int fit_version = 1;

/// The parameters are in the order of `Unknowns::axes`. The trials are scored count by count, the
/// correct ones first. What is expected is the accuracy along each cell's `deviation_axis` in turn.
Fit fit(const Problem& problem, const SamplerSettings& settings, Tables& tables);

}  // namespace limen::tracking
