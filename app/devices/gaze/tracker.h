#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/devices/station.h"
#include "paradigms/equipment.h"

namespace limen {

class Tracker {
 public:
  virtual ~Tracker() = default;
  [[nodiscard]] virtual std::string description() const = 0;
  /// The oldest sample not yet taken. A tracker that has stalled or dropped just gives none, until
  /// it is back. Must not allocate or wait.
  virtual std::optional<GazeSample> poll() = 0;
};

/// Throws DeviceError unless the tracker is sending samples.
std::unique_ptr<Tracker> open_tracker(const GazePlan& plan, const Geometry& screen,
                                      const std::string& liblsl);

}  // namespace limen
