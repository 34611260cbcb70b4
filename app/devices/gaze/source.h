#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/devices/station.h"
#include "paradigms/equipment.h"

namespace limen {

/// A place on the screen, as shares of its width and height from the top left.
struct ScreenShare {
  double x = 0, y = 0;
};

/// One connection to a tracker. Making it, and reading from it, throw DeviceError.
class GazeSource {
 public:
  struct Sample {
    Instant time;
    std::optional<ScreenShare> place;
  };

  virtual ~GazeSource() = default;
  [[nodiscard]] virtual std::string description() const = 0;
  virtual std::optional<Sample> read(Seconds patience) = 0;
};

/// None for trackers' codes for a missing eye: (0, 0), (-1, -1), and places far off the screen.
std::optional<ScreenShare> if_plausible(ScreenShare place);

std::unique_ptr<GazeSource> connect_gazepoint(const GazepointGaze& plan);
std::unique_ptr<GazeSource> connect_lsl_gaze(const LslGaze& plan, const Geometry& screen,
                                             const std::string& liblsl);

}  // namespace limen
