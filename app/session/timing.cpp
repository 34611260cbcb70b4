#include "app/session/timing.h"

#include <algorithm>
#include <cmath>

#include "paradigms/rig.h"

namespace limen {

void judge_timing(const Trial& trial, Outcome& outcome) {
  // As a share of a refresh. A stamp taken on waking is never quite punctual.
  constexpr double stamp_noise = 0.25;
  const auto refreshes = [&](std::size_t from, std::size_t to) {
    return Seconds(outcome.flips[to] - outcome.flips[from]).count() * trial.refresh.value;
  };
  for (std::size_t epoch = 0; epoch < outcome.onsets.size(); ++epoch) {
    const std::size_t first = outcome.onsets[epoch];
    const std::size_t end =
        epoch + 1 < outcome.onsets.size() ? outcome.onsets[epoch + 1] : outcome.flips.size() - 1;
    // Frames that are each only a little off, as at another refresh rate, add up.
    const auto frames = static_cast<double>(end - first);
    bool regular =
        std::abs(refreshes(first, end) - frames) <= 2 * stamp_noise + refresh_tolerance * frames;
    for (std::size_t flip = first; flip < end; ++flip) {
      const double lasted = refreshes(flip, flip + 1);
      outcome.dropped.value += std::max(0, static_cast<int>(std::lround(lasted)) - 1);
      regular = regular && std::abs(lasted - 1) <= stamp_noise;
    }
    if (trial.epochs[epoch].critical && !regular) outcome.on_time = false;
  }
}

}  // namespace limen
