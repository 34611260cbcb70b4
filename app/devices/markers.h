#pragma once

#include <memory>
#include <optional>
#include <string>

#include "app/devices/station.h"
#include "paradigms/equipment.h"

namespace limen {

/// Tells another recorder, such as an EEG amplifier, of epochs' onsets.
class MarkerOutput {
 public:
  virtual ~MarkerOutput() = default;
  /// These two must not allocate or wait.
  virtual void send(const Marker& marker) = 0;
  virtual void after_flip() {}
  /// As `Station::fault`.
  virtual std::optional<std::string> fault() = 0;
};

/// Sends an epoch's code as one byte, and a zero one frame later.
std::unique_ptr<MarkerOutput> open_serial_markers(const SerialMarkerPlan& plan);
/// Sends such as "cue session=1 block=2 slot=17 attempt=1", stamped with the flip.
std::unique_ptr<MarkerOutput> open_lsl_markers(const std::string& stream,
                                               const std::string& liblsl);

}  // namespace limen
