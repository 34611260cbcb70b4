#include "paradigms/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "paradigms/input/quantities.h"

namespace limen {

FrameCounter::FrameCounter(const Setting& protocol, const Rig& rig, const Names& timed)
    : nominal_refresh_(nominal(rig.refresh)) {
  if (const Setting* may_round = protocol.find("may_round")) {
    for (const Setting& name : may_round->items()) may_round_.emplace(timed[name.one_of(timed)]);
  }
}

std::vector<EpochLength> FrameCounter::read(const Setting& durations, const Names& epochs,
                                            std::string_view stimulus) const {
  Names timed = epochs;
  std::erase(timed, "response");
  durations.allow(timed);
  std::vector<EpochLength> timeline;
  for (const std::string_view name : epochs) {
    const EpochLength epoch = name == "response" ? EpochLength{"response"} : read(durations[name]);
    if (epoch.frames != Frames{0}) {
      timeline.push_back(epoch);
    } else if (name == stimulus) {
      durations[name].refuse("the stimulus would never be shown", "Give it at least one frame");
    }
  }
  return timeline;
}

EpochLength FrameCounter::read(const Setting& duration) const {
  const double rate = nominal_refresh_.value;
  const std::string word = duration.word();
  const bool in_frames = word.ends_with("frame") || word.ends_with("frames");
  const double frames = in_frames ? read_quantity(duration, {{"frames", 1}, {"frame", 1}})
                                  : read_seconds(duration).count() * rate;
  return count(duration.key(), frames, duration, duration.text());
}

EpochLength FrameCounter::count(const std::string& epoch, double frames, const Setting& duration,
                                const std::string& what) const {
  const double rate = nominal_refresh_.value;
  if (frames < 0 || frames > rate * 3600) {
    duration.refuse(what + " is out of range", "Give a duration from 0 ms to 60 min");
  }
  const double whole = std::round(frames);
  // So that 16.7 ms is one frame at 60 Hz.
  constexpr double last_digit = 0.05e-3;
  const Frames counted{static_cast<int>(whole)};
  if (std::abs(frames - whole) <= last_digit * rate) return {epoch, counted, std::nullopt};
  if (may_round_.contains(epoch) && whole > 0) {
    return {epoch, counted, Seconds{frames / rate}};
  }
  const auto in_ms = [&](double neighbour) { return std::round(10'000 * neighbour / rate) / 10; };
  const double below = std::max(1.0, std::floor(frames));
  duration.refuse(
      fmt::format("{} is {:.4g} frames at {:g} Hz", what, frames, rate),
      fmt::format("Write {} ms or {} ms{}", in_ms(below), in_ms(below + 1),
                  whole > 0 ? fmt::format(", or list '{}' under may_round", epoch) : ""));
}

}  // namespace limen
