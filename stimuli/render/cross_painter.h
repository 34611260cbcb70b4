#pragma once

#include "stimuli/render/program.h"
#include "stimuli/scene.h"

namespace limen {

class CrossPainter {
 public:
  CrossPainter(const Geometry& geometry, const GammaCurve& gamma);
  void paint(const Cross& cross, Luminance background) const;

 private:
  Geometry geometry_;
  Program program_;
  GLint count_, arms_, centre_, arm_size_;
};

}  // namespace limen
