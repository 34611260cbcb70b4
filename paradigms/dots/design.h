#pragma once

#include "paradigms/dots/conditions.h"
#include "paradigms/dots/motion.h"
#include "paradigms/paradigm.h"

namespace limen::dots {

/// The deviation discrimination of Ma & Huang (2009), as a protocol sets it.
struct Design {
  PageStyle style;
  Degrees diameter;
  Motion motion;
  Luminance luminance;
  std::optional<Luminance> dim_luminance;
  /// Above and below.
  std::array<Cross, 2> marks;
  std::vector<EpochLength> timeline;
  /// Any of these answers counterclockwise, and clockwise.
  std::array<std::vector<Key>, 2> keys;
  Feedback feedback;
  /// By name.
  std::map<std::string, Conditions> blocks;
  std::map<std::string, Conditions> practices;

  /// From the first frame of motion to the midline, and from there to the last.
  [[nodiscard]] Seconds half_duration(Hertz refresh) const;
};

Design read_design(const Setting& protocol, const Rig& rig, const PageStyle& style);

}  // namespace limen::dots
