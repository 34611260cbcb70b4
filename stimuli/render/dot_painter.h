#pragma once

#include <array>
#include <span>
#include <vector>

#include "stimuli/render/quads.h"
#include "stimuli/scene.h"

namespace limen {

/// Draws all the dots of an item as points, in one call.
class DotPainter {
 public:
  explicit DotPainter(const Surface& surface);

  /// Makes room for these scenes' dots.
  void prepare(std::span<const Scene* const> scenes);
  /// Only says where the dots may be.
  Stroke stroke(const DotField& field);
  /// They have no quad, and so never go through the layer.
  static Stroke stroke(const Dots& /*dots*/) { return {}; }
  void paint(const Dots& dots, const Pass& pass);
  void paint(const DotField& field, const Pass& pass);

 private:
  void add(Pixels centre, Offset offset, Luminance luminance, bool dithered);
  void flush(Degrees diameter, bool dark, const Pass& pass);

  const Surface* surface_;
  Program program_;
  VertexStream stream_;
  /// For each dot: its centre in pixels, its luminance, and whether it is dithered.
  std::vector<std::array<float, 4>> vertices_;
};

}  // namespace limen
