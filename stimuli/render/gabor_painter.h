#pragma once

#include "stimuli/render/moment.h"
#include "stimuli/render/program.h"
#include "stimuli/scene.h"

namespace limen {

class GaborPainter {
 public:
  GaborPainter(const Geometry& geometry, const GammaCurve& gamma);
  /// Paints as far as one of the scene's Gabors reaches, adding the others that reach there too.
  void paint(const Gabor& gabor, const Scene& scene, Moment moment) const;

 private:
  Geometry geometry_;
  Program program_;
  GLint count_, envelopes_, carriers_, noise_key_;
};

}  // namespace limen
