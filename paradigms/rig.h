#pragma once

#include <filesystem>

#include "paradigms/input/text.h"
#include "stimuli/gamma.h"
#include "stimuli/geometry.h"

namespace limen {

/// A lab's display, as its rig file describes it.
struct Rig {
  Source source;
  Geometry geometry;
  Hertz refresh;
  GammaCurve gamma;
  /// False where no photometer has checked the curve.
  bool gamma_measured = false;
  /// Which of the computer's monitors, from 1.
  int monitor = 1;

  /// "measured" or "assumed".
  [[nodiscard]] std::string_view gamma_source() const {
    return gamma_measured ? "measured" : "assumed";
  }
};

/// A table of readings named in the rig is looked for in `folder`.
Rig parse_rig(const Source& source, const std::filesystem::path& folder);
Rig read_rig(const std::filesystem::path& path);
/// For checks, pilots and simulations in a lab that has not described its display.
Rig reference_rig();

/// How far a display's true rate may be from the rate that frames are counted at.
inline constexpr double refresh_tolerance = 0.005;
/// The rate that durations are counted in: 100 Hz for a display that runs at 99.8 Hz.
Hertz nominal(Hertz refresh);

}  // namespace limen
