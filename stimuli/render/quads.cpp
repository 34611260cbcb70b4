#include "stimuli/render/quads.h"

#include <algorithm>
#include <cmath>

namespace limen {

Quad quad_round(const Surface& surface, Pixels centre, Offset half_size, Angle turn) {
  const Pixels scale = surface.scale;
  const double margin = std::sqrt(1 / (scale.x * scale.x) + 1 / (scale.y * scale.y)) / 2;
  const double along = half_size.x.value + margin;
  const double across = half_size.y.value + margin;
  const double cos = std::cos(radians_from(turn));
  const double sin = std::sin(radians_from(turn));
  return {.centre = floats(centre.x, centre.y),
          .axes = floats(along * cos * scale.x, along * sin * scale.y, -across * sin * scale.x,
                         across * cos * scale.y)};
}

Quad quad_between(Pixels low, Pixels high) {
  low = {std::round(low.x), std::round(low.y)};
  high = {std::round(high.x), std::round(high.y)};
  return {.centre = floats((low.x + high.x) / 2, (low.y + high.y) / 2),
          .axes = floats((high.x - low.x) / 2, 0, 0, (high.y - low.y) / 2)};
}

Quads::Quads() {
  constexpr GLuint attributes = 5;
  constexpr std::size_t attribute_bytes = 16;
  static_assert(sizeof(Quad) == attributes * attribute_bytes);
  for (GLuint index = 0; index < attributes; ++index) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset as a pointer.
    const auto* offset = reinterpret_cast<const void*>(index * attribute_bytes);
    if (index * attribute_bytes == offsetof(Quad, whole)) {
      glVertexAttribIPointer(index, 4, GL_UNSIGNED_INT, sizeof(Quad), offset);
    } else {
      glVertexAttribPointer(index, 4, GL_FLOAT, GL_FALSE, sizeof(Quad), offset);
    }
    glVertexAttribDivisor(index, 1);
    glEnableVertexAttribArray(index);
  }
}

void Quads::add(const Stroke& stroke, const Pass& pass) {
  if (stroke.program != program_ || stroke.image != image_) flush(pass);
  program_ = stroke.program;
  image_ = stroke.image;
  waiting_.push_back(stroke.quad);
}

void Quads::flush(const Pass& pass) {
  if (waiting_.empty()) return;
  program_->use(pass);
  glActiveTexture(GL_TEXTURE0 + image_unit);
  glBindTexture(GL_TEXTURE_2D, image_);
  stream_.fill(std::as_bytes(std::span(waiting_)));
  // Without a bevel, the middle four vertices are the corners.
  const bool square =
      std::ranges::all_of(waiting_, [](const Quad& quad) { return quad.bevel == 0; });
  glDrawArraysInstanced(GL_TRIANGLE_STRIP, square ? 2 : 0, square ? 4 : 8,
                        static_cast<GLsizei>(waiting_.size()));
  waiting_.clear();
}

}  // namespace limen
