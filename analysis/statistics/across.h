#pragma once

// Means over observers, each weighted equally, with 95% intervals.

#include <span>

#include "analysis/inference/loo.h"
#include "analysis/psychometric/likelihood.h"
#include "analysis/statistics/mean.h"

namespace limen {

/// Wilson's interval for one observer. For several, that or a t interval, whichever is wider.
Estimate share_across(std::span<const Count> observers);
/// A t interval over the observers or, for one, over the trials.
Estimate mean_across(std::span<const Mean> observers);
/// The mean and the normal interval of a posterior, from a few of its draws.
Estimate band_of(std::span<const double> draws);

}  // namespace limen
