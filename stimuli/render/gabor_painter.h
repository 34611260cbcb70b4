#pragma once

#include "stimuli/render/moment.h"
#include "stimuli/render/program.h"
#include "stimuli/scene.h"

namespace limen {

class GaborPainter {
 public:
  GaborPainter(const Geometry& geometry, const GammaCurve& gamma);
  /// Paints the square round one of the scene's Gabors, adding the others that reach there too.
  void paint(const Gabor& gabor, const Scene& scene, Moment moment) const;

 private:
  struct Shader {
    Shader(const Geometry& geometry, const GammaCurve& gamma, int most_gabors);

    Program program;
    GLint count, envelopes, carriers, noise_key;
  };

  Geometry geometry_;
  /// One source, compiled twice: a software renderer pays for a loop even when it has no turns.
  Shader lone_, overlapping_;
};

}  // namespace limen
