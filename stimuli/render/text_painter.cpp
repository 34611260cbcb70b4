#include "stimuli/render/text_painter.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "stimuli/typeset.h"

namespace limen {
namespace {

constexpr int coverage_unit = 1;

}  // namespace

TextPainter::TextPainter(const Geometry& geometry, const GammaCurve& gamma)
    : geometry_(geometry),
      program_("text.frag", geometry, gamma),
      top_left_(program_.uniform("top_left")),
      ink_(program_.uniform("ink")) {
  glUniform1i(program_.uniform("coverage"), coverage_unit);
}

TextPainter::Prepared TextPainter::upload(const Text& text) const {
  const Coverage coverage = rasterise(text, pixels_per_degree(geometry_));
  glActiveTexture(GL_TEXTURE0 + coverage_unit);
  GlObject texture = bind_new_texture(GL_TEXTURE_2D);
  glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, coverage.columns, coverage.rows, 0, GL_RED,
               GL_UNSIGNED_BYTE, coverage.ink.data());
  return {text,
          {static_cast<double>(coverage.columns), static_cast<double>(coverage.rows)},
          std::move(texture)};
}

void TextPainter::prepare(std::span<const Scene* const> scenes) {
  std::vector<Prepared> wanted;
  for (const Scene* scene : scenes) {
    for (const Item& item : scene->items) {
      const auto* text = std::get_if<Text>(&item);
      if (text == nullptr || std::ranges::count(wanted, *text, &Prepared::text) > 0) continue;
      const auto kept = std::ranges::find(prepared_, *text, &Prepared::text);
      if (kept == prepared_.end()) {
        wanted.push_back(upload(*text));
      } else {
        wanted.push_back(std::move(*kept));
        prepared_.erase(kept);
      }
    }
  }
  prepared_ = std::move(wanted);
}

void TextPainter::paint(const Text& text, Luminance background) const {
  const auto prepared = std::ranges::find(prepared_, text, &Prepared::text);
  if (prepared == prepared_.end()) throw std::logic_error("text was drawn without being prepared");
  // Texels fall on whole pixels, which keeps the hinted strokes crisp.
  const Pixels half{prepared->size.x / 2, prepared->size.y / 2};
  const Pixels centre = pixels_from(text.centre, geometry_);
  const Pixels top_left{std::round(centre.x - half.x), std::round(centre.y + half.y)};
  program_.use(background);
  glActiveTexture(GL_TEXTURE0 + coverage_unit);
  glBindTexture(GL_TEXTURE_2D, prepared->texture.name());
  glUniform2f(top_left_, static_cast<float>(top_left.x), static_cast<float>(top_left.y));
  glUniform1f(ink_, static_cast<float>(text.luminance.value));
  program_.paint({top_left.x + half.x, top_left.y - half.y}, half);
}

}  // namespace limen
