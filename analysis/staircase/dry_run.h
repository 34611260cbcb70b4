#pragma once

#include "analysis/staircase/track.h"
#include "analysis/statistics/mean.h"

namespace limen {

/// How a procedure did against a simulated observer, after some number of trials or at its stop.
struct DryRunResult {
  /// Catch trials are counted here, as they take the observer's time.
  Mean trials;
  /// Of the estimate less the truth, over the runs that gave one.
  Mean error;
};

/// The level that the procedure estimates: the location, or where an up-down rule settles.
double true_threshold(const TrackPlan& plan, const Curve& observer);

/// One result for each count of trials, which must rise, and a last one at the stopping rule if
/// there is one. Constant stimuli are fitted with the observer's function and asymptotes.
std::vector<DryRunResult> dry_run(const TrackPlan& plan, const Curve& observer,
                                  const std::vector<int>& counts, int runs, std::uint64_t seed);

/// A run that has not met its stopping rule by then is cut off.
inline constexpr int longest_dry_run = 2000;

}  // namespace limen
