#pragma once

#include <functional>
#include <optional>
#include <string>

#include "app/devices/station.h"
#include "app/session/spectator.h"
#include "app/store/writer.h"
#include "paradigms/schedule.h"

namespace limen {

struct Sitting {
  int session = 1;
  Hertz refresh;
  /// Only on a verified display do lost focus and late frames count.
  bool verified = false;
  /// Whether a file that cannot be written pauses the run, or ends it.
  bool waits_for_store = true;
  std::optional<double> observer_level;
  /// Reaches the experimenter, not the observer.
  std::function<void(const std::string&)> warn;
  bool repeats_late_trials = true;
  std::optional<Photodiode> photodiode;
  Spectator* spectator = nullptr;
};

/// Runs what is left of a session, with its instructions and rests. Each trial is on disk before
/// the next starts. Returns when the session is over or the run has been ended.
void run_session(const Protocol& protocol, const Sitting& sitting, Schedule& schedule,
                 Station& station, Writer& writer);

}  // namespace limen
