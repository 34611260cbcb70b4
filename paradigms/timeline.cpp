#include "paradigms/timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "paradigms/input/quantities.h"

namespace limen {

EpochLength FrameCounter::read(const Setting& duration) const {
  const double rate = nominal_refresh.value;
  const std::string word = duration.word();
  const bool in_frames = word.ends_with("frame") || word.ends_with("frames");
  const double frames = in_frames ? read_quantity(duration, {{"frames", 1}, {"frame", 1}})
                                  : read_seconds(duration).count() * rate;
  if (frames < 0 || frames > rate * 3600) {
    duration.refuse(duration.text() + " is out of range", "Give a duration from 0 ms to 60 min");
  }
  const double whole = std::round(frames);
  // So that 16.7 ms is one frame at 60 Hz.
  constexpr double last_digit = 0.05e-3;
  const Frames count{static_cast<int>(whole)};
  if (std::abs(frames - whole) <= last_digit * rate) return {duration.key(), count, std::nullopt};
  if (may_round.contains(duration.key()) && whole > 0) {
    return {duration.key(), count, Seconds{frames / rate}};
  }
  const auto in_ms = [&](double neighbour) { return std::round(10'000 * neighbour / rate) / 10; };
  const double below = std::max(1.0, std::floor(frames));
  duration.refuse(
      fmt::format("{} is {:.4g} frames at {:g} Hz", duration.text(), frames, rate),
      fmt::format("Write {} ms or {} ms{}", in_ms(below), in_ms(below + 1),
                  whole > 0 ? fmt::format(", or list '{}' under may_round", duration.key()) : ""));
}

}  // namespace limen
