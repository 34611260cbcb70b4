#pragma once

#include "app/devices/station.h"
#include "paradigms/rig.h"

namespace limen {

struct Refresh {
  Hertz rate;
  /// Of the intervals between flips.
  Seconds sd{};
};

/// Flips a blank screen for a second or two, and throws unless the flips are steady and at the
/// rig's rate.
Refresh verify_refresh(Station& station, const Rig& rig, Luminance background);

}  // namespace limen
