#include "app/session/refresh.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <thread>

#include "analysis/statistics/mean.h"
#include "app/session/trial_loop.h"

namespace limen {
namespace {

constexpr int tries = 3;
constexpr int settling_frames = 30;
constexpr int measured_frames = 120;
// An interval is regular within this fraction of the median.
constexpr double regular_within = 0.2;
constexpr double least_regular_share = 0.95;
constexpr Seconds greatest_sd{0.5e-3};

struct Measurement {
  Refresh refresh;
  bool steady = false;
  /// After a break, a driver that queues frames takes the first few without waiting.
  bool queued = false;
  double irregular_share = 0;
};

Measurement measure(const std::vector<Instant>& flips) {
  std::vector<double> intervals;
  for (std::size_t flip = settling_frames + 1; flip < flips.size(); ++flip) {
    intervals.push_back(Seconds(flips[flip] - flips[flip - 1]).count());
  }
  std::ranges::sort(intervals);
  const double median = intervals[intervals.size() / 2];
  Mean regular;
  for (const double interval : intervals) {
    if (std::abs(interval - median) <= regular_within * median) regular.add(interval);
  }
  const Seconds sd{regular.sd()};
  return {{{1 / regular.value().value_or(median)}, sd},
          regular.count() >= least_regular_share * measured_frames && sd <= greatest_sd,
          Seconds(flips[1] - flips[0]).count() < median / 2,
          1 - 1.0 * regular.count() / measured_frames};
}

}  // namespace

Refresh verify_refresh(Station& station, const Rig& rig, Luminance background) {
  const Scene blank{background};
  const Trial trial{.epochs = {{"refresh", Frames{settling_frames + measured_frames}, blank}},
                    .afterwards = blank,
                    .refresh = rig.refresh};
  TrialLoop loop(station, TrialLoop::Focus::ignored);
  Measurement last;
  for (int attempt = 0; attempt < tries; ++attempt) {
    std::this_thread::sleep_for(seconds_from({5}, rig.refresh));
    const Outcome outcome = loop.present(trial);
    if (outcome.interruption) throw std::runtime_error("the run was ended before its first trial.");
    last = measure(outcome.flips);
    const double error = std::abs(last.refresh.rate.value / nominal(rig.refresh).value - 1);
    const bool locked = last.steady && error <= refresh_tolerance;
    if (locked && !last.queued) return last.refresh;
    if (locked && attempt == tries - 1) {
      throw std::runtime_error(
          "no trial was started. The graphics driver queues frames, so limen cannot tell when one "
          "appears. Turn off triple buffering and the compositor.");
    }
  }
  constexpr double faster_than_any_display = 600;
  const double rate = last.refresh.rate.value;
  const std::string fault =
      last.steady && rate < faster_than_any_display
          ? fmt::format("runs at {:.4g} Hz. Change the display's mode or the rig file", rate)
          : fmt::format(
                "is not locked to any refresh rate: its flips came at about {:.0f} Hz, with an SD "
                "of {:.2f} ms and {:.0f}% out of step. Close other programs, turn on vertical "
                "sync, and turn off the compositor and variable refresh",
                rate, 1000 * last.refresh.sd.count(), 100 * last.irregular_share);
  throw std::runtime_error(fmt::format(
      "no trial was started. {} says {:g} Hz, but the display {}. To try the experiment without "
      "exact timing, use --pilot.",
      rig.source.name, rig.refresh.value, fault));
}

}  // namespace limen
