#pragma once

#include <optional>
#include <string>

#include "app/devices/station.h"
#include "paradigms/rig.h"

namespace limen {

struct Refresh {
  Hertz rate;
  /// Of the regular intervals between flips.
  Seconds sd{};
  double irregular_share = 0;
  /// After a break, a driver that queues frames takes the first few without waiting.
  bool queued = false;

  /// Whether the flips keep to a display's retrace, at whatever rate.
  [[nodiscard]] bool locked() const;
  /// Why the rig cannot run on this, with the remedy.
  [[nodiscard]] std::optional<std::string> problem(const Rig& rig) const;
};

/// Flips a blank screen for a second or two, and twice more if there is a problem.
Refresh measure_refresh(Station& station, const Rig& rig, Luminance background);
/// The same, but throws on a problem or on any fault of the station.
Refresh verify_refresh(Station& station, const Rig& rig, Luminance background);

}  // namespace limen
