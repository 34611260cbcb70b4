#pragma once

#include <memory>

#include "app/devices/station.h"
#include "paradigms/rig.h"

namespace limen {

/// A small copy of the observer's screen, for the experimenter's uncalibrated one.
class SceneView {
 public:
  SceneView(const Rig& rig, int columns);
  ~SceneView();

  void prepare(const Trial& trial);
  void show(const Frame& frame, float width);
  /// Over what was just shown. A radius of 0 makes a dot.
  void mark(Point centre, Degrees radius, std::uint32_t colour) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace limen
