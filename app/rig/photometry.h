#pragma once

#include <memory>
#include <string>

#include "app/devices/photometers.h"
#include "app/devices/station.h"
#include "paradigms/readings.h"
#include "paradigms/rig.h"

namespace limen {

/// Where the luminance of a patch comes from.
class PatchReader {
 public:
  virtual ~PatchReader() = default;
  /// The patch is on screen. `progress` is such as "3 of 17".
  virtual void begin(const std::string& progress) = 0;
  /// Called on each frame, with any key that went down, until it gives the luminance.
  virtual std::optional<Luminance> poll(const std::optional<InputEvent>& press) = 0;
  /// To show under the patch.
  [[nodiscard]] virtual std::string caption() const = 0;
};

/// Reads once the patch has had time to `settle`, and once more after an error.
std::unique_ptr<PatchReader> meter_reader(std::unique_ptr<Photometer> meter, Seconds settle);
/// Takes a number that is typed in the window, at the terminal or down a pipe.
std::unique_ptr<PatchReader> typed_reader();

// For these two, the station's gamma must be `GammaCurve::of_levels`.

/// Shows a white patch to aim the meter at, until the space bar is pressed.
void show_target(Station& station);
/// From white down, since a dark first reading can hang a Minolta. Adds to `taken`, which so
/// survives an exception.
void measure_levels(Station& station, PatchReader& reader, int count, Readings& taken);

struct Linearity {
  struct Step {
    Luminance wanted, measured;
  };
  std::vector<Step> steps;
  /// The greatest difference, as a share of the range.
  double error = 0;
};
/// Eight even steps of luminance, corrected and dithered as stimuli are by the station's `gamma`.
Linearity measure_linearity(Station& station, PatchReader& reader, const GammaCurve& gamma);

}  // namespace limen
