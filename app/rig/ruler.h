#pragma once

#include "app/devices/station.h"
#include "paradigms/rig.h"

namespace limen {

/// Two bars that have these lengths if the rig's width and height are right.
struct Ruler {
  explicit Ruler(const Geometry& geometry);

  Centimetres across, upright;

  [[nodiscard]] Scene scene(const Rig& rig) const;
  /// Shows it, and says whether the lengths were confirmed.
  [[nodiscard]] bool confirmed_at(Station& station, const Rig& rig) const;
};

}  // namespace limen
