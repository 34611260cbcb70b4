#pragma once

#include "app/console/workspace.h"
#include "app/devices/child.h"

namespace limen {

/// Runs the `limen rig` commands, and stands in for their terminal.
class RigTab {
 public:
  void draw(Workspace& workspace);
  /// Call on each frame, whichever tab is shown.
  void update(Workspace& workspace);
  [[nodiscard]] bool busy() const { return command_.has_value(); }

 private:
  void start(const Workspace& workspace, const std::vector<std::string>& words);

  std::optional<Child> command_;
  std::string transcript_, typed_, port_ = "/dev/ttyUSB0";
  int meter_ = 0;
  bool replace_ = false, grown_ = false;
};

}  // namespace limen
