#pragma once

#include "stimuli/render/quads.h"
#include "stimuli/scene.h"

namespace limen {

/// The even figures that need nothing prepared.
class MarkPainter {
 public:
  explicit MarkPainter(const Surface& surface);

  Stroke stroke(const Shape& shape, const Pass& pass);
  Stroke stroke(const Patch& patch, const Pass& pass);
  Stroke stroke(const Cross& cross, const Pass& pass);
  /// A quad has no room for them, so they must be set before each cross is drawn.
  void set_arms(const Cross& cross, const Pass& pass);

 private:
  const Surface* surface_;
  Program shapes_, patches_, crosses_;
};

}  // namespace limen
