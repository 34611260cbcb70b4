#pragma once

// Means over observers, each weighted equally, with 95% intervals.

#include <span>
#include <vector>

#include "analysis/inference/loo.h"
#include "analysis/psychometric/likelihood.h"
#include "analysis/statistics/mean.h"

namespace limen {

/// Wilson's interval for one observer. For several, that or a t interval, whichever is wider.
Estimate share_across(std::span<const Count> observers);
/// A t interval over the observers or, for one, over the trials.
Estimate mean_across(std::span<const Mean> observers);
/// The same for each observer's SD, with a chi-square interval for one. Each has two values or
/// more.
Estimate sd_across(std::span<const Mean> observers);
/// And for each observer's median, with an interval from the ranks for one who has six or more.
/// Values are in order.
Estimate median_across(std::span<const std::vector<double>> observers);
/// The mean and the normal interval of a posterior, from a few of its draws.
Estimate band_of(std::span<const double> draws);

}  // namespace limen
