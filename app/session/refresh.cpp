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
constexpr double most_irregular_share = 0.05;
constexpr Seconds greatest_sd{0.5e-3};

Refresh measure(const std::vector<Instant>& flips) {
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
  return {
      .rate = {1 / regular.value().value_or(median)},
      .sd = Seconds{regular.sd()},
      .irregular_share = static_cast<double>(measured_frames - regular.count()) / measured_frames,
      .queued = Seconds(flips[1] - flips[0]).count() < median / 2};
}

}  // namespace

bool Refresh::locked() const {
  constexpr Hertz faster_than_any_display{600};
  return irregular_share <= most_irregular_share && sd <= greatest_sd &&
         rate < faster_than_any_display;
}

std::optional<std::string> Refresh::problem(const Rig& rig) const {
  const std::string expected =
      fmt::format("{} says {:g} Hz, but the display", rig.source.name, rig.refresh.value);
  if (!locked()) {
    return fmt::format(
        "{} is not locked to any refresh rate: its flips came at about {:.0f} Hz, with an SD "
        "of {:.2f} ms and {:.0f}% out of step. Turn on vertical sync (unset vblank_mode and "
        "__GL_SYNC_TO_VBLANK), turn off the compositor and variable refresh, and close other "
        "programs.",
        expected, rate.value, 1000 * sd.count(), 100 * irregular_share);
  }
  if (std::abs(rate.value / nominal(rig.refresh).value - 1) > refresh_tolerance) {
    return fmt::format("{} runs at {:.4g} Hz. Change the rig, or the display's mode with xrandr.",
                       expected, rate.value);
  }
  if (!queued) return std::nullopt;
  return "the graphics driver queues frames, so limen cannot tell when one appears. Turn off "
         "triple buffering, TearFree and the compositor.";
}

Refresh measure_refresh(Station& station, const Rig& rig, Luminance background) {
  const Scene blank{background};
  const Trial trial{.epochs = {{"refresh", Frames{settling_frames + measured_frames}, blank}},
                    .afterwards = blank,
                    .refresh = rig.refresh};
  TrialLoop loop(station, TrialLoop::Focus::ignored);
  for (int attempt = 1;; ++attempt) {
    std::this_thread::sleep_for(seconds_from({5}, rig.refresh));
    const Outcome outcome = loop.present(trial);
    if (outcome.interruption)
      throw std::runtime_error("stopped while the display was being timed.");
    const Refresh refresh = measure(outcome.flips);
    if (attempt == tries || !refresh.problem(rig)) return refresh;
  }
}

Refresh verify_refresh(Station& station, const Rig& rig, Luminance background) {
  const Refresh refresh = measure_refresh(station, rig, background);
  std::optional<std::string> problem = station.fault();
  if (!problem) problem = refresh.problem(rig);
  if (!problem) return refresh;
  throw std::runtime_error(
      fmt::format("no trial was started: {} 'limen rig test' checks the whole rig, and --pilot "
                  "tries the experiment without exact timing.",
                  *problem));
}

}  // namespace limen
