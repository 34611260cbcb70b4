#pragma once

#include <memory>

#include "paradigms/rig.h"
#include "paradigms/trial.h"

namespace limen {

/// A small copy of the observer's screen, for the experimenter's uncalibrated one.
class SceneView {
 public:
  SceneView(const Rig& rig, int columns);
  ~SceneView();

  void prepare(const Trial& trial);
  /// The scene is one of the trial's.
  void show(const Scene& scene, Moment moment, float width);
  /// Over what was just shown. A radius of 0 makes a dot.
  void mark(Point centre, Degrees radius, std::uint32_t colour) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace limen
