#pragma once

#include "stimuli/render/moment.h"
#include "stimuli/render/program.h"
#include "stimuli/scene.h"

namespace limen {

class PatchPainter {
 public:
  PatchPainter(const Geometry& geometry, const GammaCurve& gamma);
  void paint(const Patch& patch, Luminance background, Moment moment) const;

 private:
  Geometry geometry_;
  Program program_;
  GLint luminance_, dither_, noise_key_;
};

}  // namespace limen
