#pragma once

#include "stimuli/render/prepared.h"
#include "stimuli/render/quads.h"

namespace limen {

class TextPainter {
 public:
  explicit TextPainter(const Surface& surface);
  /// Rasterises and uploads the text of these scenes, and forgets all other text.
  void prepare(std::span<const Scene* const> scenes);
  Stroke stroke(const Text& text, const Pass& pass);

 private:
  struct Block {
    Pixels size;
    GlObject image;
  };

  static bool same_ink(const Text& a, const Text& b);

  const Surface* surface_;
  Program program_;
  Prepared<Text, Block, same_ink> blocks_;
};

}  // namespace limen
