#include "stimuli/render/dot_painter.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "stimuli/dot_motion.h"
#include "stimuli/render/prepared.h"

namespace limen {
namespace {

/// Takes in the centre of every pixel that the dot touches, however the driver rounds the square.
float point_size(Degrees diameter, Pixels scale) {
  return static_cast<float>(std::ceil(diameter.value * std::max(scale.x, scale.y) + 1.125));
}

}  // namespace

DotPainter::DotPainter(const Surface& surface)
    : surface_(&surface), program_(surface, "dot.frag", "", "dot.vert") {
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
}

void DotPainter::prepare(std::span<const Scene* const> scenes) {
  std::array<GLfloat, 2> sizes{};
  glGetFloatv(GL_POINT_SIZE_RANGE, sizes.data());
  const auto make_room = [&](Degrees diameter, std::size_t count) {
    if (point_size(diameter, surface_->scale) > sizes[1])
      throw std::runtime_error("the OpenGL driver cannot draw dots this large");
    vertices_.reserve(count);
  };
  for_each_item<Dots>(scenes,
                      [&](const Dots& dots) { make_room(dots.diameter, dots.dots.size()); });
  for_each_item<DotField>(scenes,
                          [&](const DotField& field) { make_room(field.dot_size, field.count); });
  if (std::ranges::all_of(scenes, [](const Scene* scene) { return scene->courses.empty(); }))
    return;
  // A course may take dots from light to dark, and a driver compiles each blend separately.
  for_each_item<DotField>(scenes, [&](const DotField& /*field*/) {
    for (const bool dark : {false, true}) {
      add({1, 1}, {}, {}, true);
      flush({1 / surface_->scale.x}, dark, {});
    }
  });
}

Stroke DotPainter::stroke(const DotField& field) {
  const Degrees reach = 0.5 * (field.diameter + field.dot_size);
  Quad quad = quad_round(*surface_, pixels_from(field.centre, surface_->geometry), {reach, reach});
  quad.bevel = Quad::round_bevel;
  return {quad, &program_};
}

void DotPainter::paint(const Dots& dots, const Pass& pass) {
  const GammaCurve& gamma = surface_->gamma;
  const Pixels centre = pixels_from(dots.centre, surface_->geometry);
  // Dither makes a faint dot right on average, but rounding keeps a strong one steadier.
  const Luminance faint =
      gamma.table()[std::min(gamma.nearest_code(pass.background) + 16, gamma.top_code())];
  for (const Dots::Dot& dot : dots.dots)
    add(centre, dots.offset_of(dot, pass.moment.time), dot.luminance, dot.luminance <= faint);
  flush(dots.diameter, false, pass);
}

void DotPainter::paint(const DotField& field, const Pass& pass) {
  const Pixels centre = pixels_from(field.centre, surface_->geometry);
  const DotMotion motion(field, pass.moment.frame, pass.moment.refresh);
  for (int dot = 0; dot < field.count; ++dot)
    add(centre, motion.offset_of(dot), field.luminance, true);
  flush(field.dot_size, field.luminance < pass.background, pass);
}

void DotPainter::add(Pixels centre, Offset offset, Luminance luminance, bool dithered) {
  vertices_.push_back(floats(centre.x + offset.x.value * surface_->scale.x,
                             centre.y + offset.y.value * surface_->scale.y, luminance.value,
                             dithered));
}

void DotPainter::flush(Degrees diameter, bool dark, const Pass& pass) {
  const Pixels scale = surface_->scale;
  diameter = std::max(diameter, Degrees{1e-9});
  program_.use(pass);
  glUniform1f(program_.uniform("point_size"), point_size(diameter, scale));
  glUniform2fv(program_.uniform("radii"), 1,
               floats(2 / (diameter.value * scale.x), 2 / (diameter.value * scale.y)).data());
  const float nothing = dark && !pass.layered ? 1 : 0;
  glUniform4f(program_.uniform("nothing"), nothing, nothing, nothing, nothing);
  stream_.fill(std::as_bytes(std::span(vertices_)));
  glEnable(GL_PROGRAM_POINT_SIZE);
  if (!pass.layered) {
    // Luminance rises with the code, so where dots meet this shows the stronger.
    glBlendEquation(dark ? GL_MIN : GL_MAX);
    glEnable(GL_BLEND);
  }
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(vertices_.size()));
  if (!pass.layered) glDisable(GL_BLEND);
  vertices_.clear();
}

}  // namespace limen
