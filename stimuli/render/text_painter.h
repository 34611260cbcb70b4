#pragma once

#include <span>
#include <vector>

#include "stimuli/render/program.h"
#include "stimuli/scene.h"

namespace limen {

class TextPainter {
 public:
  TextPainter(const Geometry& geometry, const GammaCurve& gamma);
  /// Rasterises and uploads the text of these scenes, and forgets all other text.
  void prepare(std::span<const Scene* const> scenes);
  void paint(const Text& text, Luminance background) const;

 private:
  struct Prepared {
    Text text;
    Pixels size;
    GlObject texture;
  };

  [[nodiscard]] Prepared upload(const Text& text) const;

  Geometry geometry_;
  Program program_;
  GLint top_left_, ink_;
  std::vector<Prepared> prepared_;
};

}  // namespace limen
