#pragma once

#include <optional>
#include <set>
#include <string>

#include "paradigms/input/setting.h"
#include "stimuli/units.h"

namespace limen {

struct EpochLength {
  std::string name;
  /// None for the epoch that waits for a key.
  std::optional<Frames> frames;
  /// What the protocol asked for, where that was rounded.
  std::optional<Seconds> rounded_from;
};

/// Turns a protocol's durations into whole frames.
struct FrameCounter {
  Hertz nominal_refresh;
  /// The epochs that may take the nearest whole number of frames.
  std::set<std::string> may_round;

  /// The setting's key names the epoch.
  [[nodiscard]] EpochLength read(const Setting& duration) const;
};

}  // namespace limen
