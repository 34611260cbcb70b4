#pragma once

#include "app/session/outcome.h"
#include "app/store/observer_file.h"

namespace limen {

/// Follows a run from outside. It is called only between trials, and must never wait.
class Spectator {
 public:
  virtual ~Spectator() = default;
  /// The file has the run, and all that came before it.
  virtual void on_start(const ObserverFile& file) = 0;
  virtual void on_attempt(const Trial& trial, const Outcome& outcome) = 0;
  /// As in the file's `events`.
  virtual void on_event(std::string_view kind, std::string_view detail) = 0;
  /// Those that the experimenter has made since the last call.
  virtual std::vector<Event> take_notes() = 0;
};

}  // namespace limen
