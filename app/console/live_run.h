#pragma once

#include "app/console/analysis.h"
#include "app/console/session_model.h"
#include "app/store/attached.h"

namespace limen {

/// The console's end of a run: all that it has heard, and the fits that follow.
class LiveRun {
 public:
  /// `protocol` is as the run was given it.
  /// `design` holds the options that tell a fit the protocol and the rig.
  LiveRun(const std::vector<std::string>& arguments, std::vector<std::string> design)
      : child_(arguments), design_(std::move(design)) {}

  /// Call on each frame.
  void update();
  void send(const char* type, const std::string& text = "");

  std::optional<SessionModel> model;
  std::vector<std::string> log, warnings;
  std::optional<std::string> question, pause;
  std::optional<Plate> screening;
  Plate accuracy, staircases;
  Analysis fits;
  /// From its start until its window has closed.
  bool in_session = false;
  std::optional<int> status;
  std::string failure;

  /// What is on the observer's screen. The count goes up with each trial or page.
  std::optional<Trial> trial;
  int trial_count = 0;
  Frame frame;
  std::optional<Point> gaze;

 private:
  void take(const Json& message);
  void take_event(const std::string& kind, const std::string& detail);
  void add_to_log(const std::string& text);
  /// Once the run has let go of the file.
  void store_note(const std::string& text);
  void refit_if_due();

  Child child_;
  Bitmaps bitmaps_;
  std::filesystem::path file_;
  std::vector<std::string> design_;
  std::string unread_;
  bool changed_ = false, refit_due_ = true;
  std::size_t fitted_at_ = 0;
};

}  // namespace limen
