#pragma once

#include <filesystem>

#include "paradigms/calibration.h"
#include "paradigms/equipment.h"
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
  /// None where no photometer has checked the curve.
  std::optional<Calibration> calibration;
  /// Which of the computer's monitors, from 1.
  int monitor = 1;
  /// Whether a trial with a frame out of time is set aside and offered again.
  bool repeats_late_trials = true;
  Equipment equipment;
  /// Gets a copy of a real observer's file after each run.
  std::optional<std::filesystem::path> backup;

  /// "measured" or "assumed".
  [[nodiscard]] std::string_view gamma_source() const {
    return calibration ? "measured" : "assumed";
  }
};

/// A width, height or distance.
Centimetres read_rig_length(const Setting& setting);
Hertz read_refresh(const Setting& setting);
/// Paths in the rig start from `folder`.
Rig parse_rig(const Source& source, const std::filesystem::path& folder);
Rig read_rig(const std::filesystem::path& path);
/// For checks, pilots and simulations in a lab that has not described its display.
Rig reference_rig();

/// How far a display's true rate may be from the rate that frames are counted at.
inline constexpr double refresh_tolerance = 0.005;
/// The rate that durations are counted in: 100 Hz for a display that runs at 99.8 Hz.
Hertz nominal(Hertz refresh);

}  // namespace limen
