#include "stimuli/render/text_painter.h"

#include <cmath>

#include "stimuli/typeset.h"

namespace limen {

TextPainter::TextPainter(const Surface& surface)
    : surface_(&surface), program_(surface, "text.frag") {}

bool TextPainter::same_ink(const Text& a, const Text& b) {
  return a.size == b.size && a.wrap == b.wrap && a.align == b.align && a.words == b.words;
}

void TextPainter::prepare(std::span<const Scene* const> scenes) {
  blocks_.renew(scenes, [&](const Text& text) {
    const auto [columns, rows, ink] = rasterise(text, surface_->scale);
    return Block{{1.0 * columns, 1.0 * rows},
                 upload_image(GL_R8, columns, rows, GL_RED, GL_UNSIGNED_BYTE, ink.data())};
  });
}

Stroke TextPainter::stroke(const Text& text, const Pass& pass) {
  const auto& [size, image] = blocks_.at(text);
  // Texels fall on whole pixels, which keeps the hinted strokes crisp.
  const Pixels centre = pixels_from(text.centre, surface_->geometry);
  const Pixels low{std::round(centre.x - size.x / 2), std::round(centre.y + size.y / 2) - size.y};
  Quad quad = quad_between(low, {low.x + size.x, low.y + size.y});
  quad.strength = static_cast<float>((text.luminance - pass.background).value);
  quad.first = floats(size.x / 2, size.y / 2, 0, 0);
  return {quad, &program_, image.name()};
}

}  // namespace limen
