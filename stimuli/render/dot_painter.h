#pragma once

#include <array>
#include <span>
#include <vector>

#include "stimuli/render/moment.h"
#include "stimuli/render/program.h"
#include "stimuli/scene.h"

namespace limen {

class DotPainter {
 public:
  DotPainter(const Geometry& geometry, const GammaCurve& gamma);

  /// Makes room for these scenes' dots.
  void prepare(std::span<const Scene* const> scenes);
  void paint(const Dots& dots, Luminance background, Moment moment);

 private:
  Geometry geometry_;
  GammaCurve gamma_;
  Program program_;
  GLint point_size_, pixel_size_, noise_key_;
  GlObject buffer_;
  /// For each dot: its centre in pixels, its luminance, and whether it is dithered.
  std::vector<std::array<float, 4>> vertices_;
};

}  // namespace limen
