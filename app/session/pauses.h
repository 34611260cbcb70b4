#pragma once

#include <functional>
#include <string>

#include "app/session/screens.h"
#include "app/session/session.h"

namespace limen {

/// Unwinds from any screen or trial to the end of the run.
struct Ended {
  Interruption cause;
};

std::string_view name_of(Interruption interruption);

/// Holds a run up, whatever the cause, and keeps its log. Any call may throw Ended.
class Pauses {
 public:
  Pauses(const Sitting& sitting, Screens& screens, Writer& writer)
      : sitting_(sitting), screens_(screens), writer_(writer) {}

  void pause(Interruption cause);
  /// For what the experimenter must put right. It is worded to follow a colon.
  void call_experimenter(const std::string& problem);
  /// Shows a pause's screen until the space bar is pressed.
  void wait(const std::string& words);
  /// Shows a page until the space bar is pressed, through any pauses.
  void show(const Scene& page);

  void log(std::string_view kind, std::string_view detail);
  void store_notes();
  /// Writes, however long the file takes to allow it, and says whether it had to wait.
  bool keep(const std::function<void()>& write);
  /// The display may have changed while a write was waited for, which must not be cut short.
  void end_if_display_changed() const;

  /// How often the observer has left a page or a pause, where the head may have moved.
  [[nodiscard]] int breaks() const { return breaks_; }

 private:
  const Sitting& sitting_;
  Screens& screens_;
  Writer& writer_;
  bool display_changed_ = false;
  int breaks_ = 0;
};

}  // namespace limen
