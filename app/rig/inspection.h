#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/devices/monitors.h"
#include "app/rig/loads.h"
#include "app/session/refresh.h"

namespace limen {

/// What `limen rig test` finds.
struct Inspection {
  struct Timed {
    std::string name;
    int frames = 0;
    /// None on a display that is not locked, where there is no refresh to miss.
    std::optional<int> missed;
    Seconds cost{};
  };
  struct Gaze {
    Hertz rate;
    double seen_share = 0;
    /// The longest between two samples, and the oldest that the newest sample was.
    Seconds gap{}, delay{};
  };
  /// As limen saw them, to set beside the photodiode's record.
  struct Flashes {
    int count = 0, late = 0;
    Seconds lit{}, period{};
  };

  Station::Description station;
  std::optional<Monitor> monitor;
  int bits = 0;
  Refresh refresh;
  std::vector<Timed> loads;
  bool reads_back = false;
  std::optional<Gaze> gaze;
  std::optional<Flashes> flashes;
  /// Each has its remedy. A rig with none is verified.
  std::vector<std::string> problems;
};

/// The part that any station can do: refresh, missed flips, gaze and faults.
Inspection inspect_timing(Station& station, const Rig& rig, const std::vector<Load>& loads);
/// Opens the rig's window and devices, and does it all.
Inspection inspect(Rig rig, bool flash);

}  // namespace limen
