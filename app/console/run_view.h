#pragma once

#include "app/console/live_run.h"
#include "app/console/scene_view.h"
#include "app/console/shell.h"

namespace limen {

/// The console from the start of a run until the experimenter leaves its results.
class RunView {
 public:
  RunView(const std::vector<std::string>& arguments, const std::vector<std::string>& design)
      : run_(arguments, design) {}

  /// False once the experimenter has left.
  bool draw(Shell& shell);

 private:
  bool draw_controls();
  void draw_question();
  void draw_screen();
  void draw_notes(bool can_type);
  void draw_models() const;
  void draw_figures(const Shell& shell);

  LiveRun run_;
  std::optional<SceneView> view_;
  int prepared_ = 0;
  std::size_t logged_ = 0;
  double ending_until_ = 0;
  std::string answer_, note_;
  bool asked_ = false, had_keyboard_ = false, observer_away_ = false;
};

}  // namespace limen
