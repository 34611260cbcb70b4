#include "stimuli/render/dot_painter.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace limen {
namespace {

/// Takes in the centre of every pixel that the dot touches, however the driver rounds the square.
float point_size(const Dots& dots, const Geometry& geometry) {
  const Pixels scale = pixels_per_degree(geometry);
  return static_cast<float>(std::ceil(dots.diameter.value * std::max(scale.x, scale.y) + 1.125));
}

}  // namespace

DotPainter::DotPainter(const Geometry& geometry, const GammaCurve& gamma)
    : geometry_(geometry),
      gamma_(gamma),
      program_("dot.frag", geometry, gamma, "", "dot.vert"),
      point_size_(program_.uniform("point_size")),
      pixel_size_(program_.uniform("pixel_size")),
      noise_key_(program_.uniform("noise_key")),
      buffer_(generated(glGenBuffers), [](GLuint name) { glDeleteBuffers(1, &name); }) {
  glUniform2f(program_.uniform("screen"), static_cast<float>(geometry.columns),
              static_cast<float>(geometry.rows));
}

void DotPainter::prepare(std::span<const Scene* const> scenes) {
  std::array<GLfloat, 2> sizes{};
  glGetFloatv(GL_POINT_SIZE_RANGE, sizes.data());
  for (const Scene* scene : scenes) {
    for (const Item& item : scene->items) {
      const auto* dots = std::get_if<Dots>(&item);
      if (dots == nullptr) continue;
      if (point_size(*dots, geometry_) > sizes[1])
        throw std::runtime_error("the OpenGL driver cannot draw dots this large");
      vertices_.reserve(dots->dots.size());
    }
  }
}

void DotPainter::paint(const Dots& dots, Luminance background, Moment moment) {
  const Pixels scale = pixels_per_degree(geometry_);
  const Pixels centre = pixels_from(dots.centre, geometry_);
  // Dither makes a faint dot right on average, but rounding keeps a strong one steadier.
  const Luminance faint =
      gamma_.table()[std::min(gamma_.nearest_code(background) + 16, gamma_.top_code())];
  vertices_.clear();
  for (const Dots::Dot& dot : dots.dots) {
    const Offset offset = dots.offset_of(dot, moment.time);
    vertices_.push_back({static_cast<float>(centre.x + offset.x.value * scale.x),
                         static_cast<float>(centre.y + offset.y.value * scale.y),
                         static_cast<float>(dot.luminance.value),
                         dot.luminance <= faint ? 1.0F : 0.0F});
  }
  program_.use(background);
  glUniform1f(point_size_, point_size(dots, geometry_));
  glUniform2f(pixel_size_, static_cast<float>(2 / (dots.diameter.value * scale.x)),
              static_cast<float>(2 / (dots.diameter.value * scale.y)));
  glUniform2ui(noise_key_, static_cast<GLuint>(moment.noise),
               static_cast<GLuint>(moment.noise >> 32U));
  glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  glBufferData(GL_ARRAY_BUFFER, static_cast<GLsizeiptr>(std::span(vertices_).size_bytes()),
               vertices_.data(), GL_STREAM_DRAW);
  glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, nullptr);
  glEnableVertexAttribArray(0);
  glEnable(GL_PROGRAM_POINT_SIZE);
  // Luminance rises with the code, so the greater code is the brighter dot.
  glBlendEquation(GL_MAX);
  glEnable(GL_BLEND);
  glDrawArrays(GL_POINTS, 0, static_cast<GLsizei>(vertices_.size()));
  glDisable(GL_BLEND);
  glDisableVertexAttribArray(0);
}

}  // namespace limen
