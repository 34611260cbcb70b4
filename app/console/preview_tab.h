#pragma once

#include "app/console/scene_view.h"
#include "app/console/workspace.h"

namespace limen {

/// Any trial of the protocol, frame by frame.
class PreviewTab {
 public:
  void draw(const Workspace& workspace);
  /// Only one view can have the OpenGL context at a time.
  void close();

 private:
  void plan(const Workspace& workspace);

  std::optional<SceneView> view_;
  std::optional<Trial> trial_;
  int version_ = -1, frame_ = 0;
  Place place_;
  /// When frame 0 was, by Dear ImGui's clock, while it plays.
  std::optional<double> playing_since_;
};

}  // namespace limen
