#pragma once

#include "app/console/analysis.h"
#include "app/console/preview_tab.h"
#include "app/console/rig_tab.h"

namespace limen {

/// The console between runs.
class Home {
 public:
  explicit Home(Workspace& workspace) : workspace_(workspace) {}

  /// Gives the arguments of a run, once one is to start.
  std::optional<std::vector<std::string>> draw();

 private:
  void choose(const std::string& protocol);
  void draw_protocols();
  void draw_observers();
  void draw_study();
  void draw_results();

  Workspace& workspace_;
  PreviewTab preview_;
  RigTab rig_;
  std::optional<Analysis> results_;
  std::string path_, id_, page_;
  /// The observer's file that was clicked, and what the results are of.
  std::filesystem::path selected_, analysed_;
  bool mouse_gaze_ = false, no_devices_ = false, to_id_ = true;
  std::optional<std::vector<std::string>> run_;
};

}  // namespace limen
