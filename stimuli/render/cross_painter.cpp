#include "stimuli/render/cross_painter.h"

#include <fmt/core.h>

#include <array>
#include <cmath>

namespace limen {

CrossPainter::CrossPainter(const Geometry& geometry, const GammaCurve& gamma)
    : geometry_(geometry),
      program_("cross.frag", geometry, gamma,
               fmt::format("#define MOST_ARMS {}\n", Cross::most_arms)),
      count_(program_.uniform("count")),
      arms_(program_.uniform("arms")),
      centre_(program_.uniform("centre")),
      arm_size_(program_.uniform("arm_size")) {
  const Pixels scale = pixels_per_degree(geometry);
  glUniform2f(program_.uniform("pixel_size"), static_cast<float>(1 / scale.x),
              static_cast<float>(1 / scale.y));
}

void CrossPainter::paint(const Cross& cross, Luminance background) const {
  std::array<std::array<float, 3>, Cross::most_arms> arms{};
  int count = 0;
  for (const Cross::Arm& arm : cross.arms) {
    const double direction = radians_from(arm.direction);
    arms.at(count++) = {static_cast<float>(std::cos(direction)),
                        static_cast<float>(std::sin(direction)),
                        static_cast<float>(arm.luminance.value)};
  }
  const Pixels centre = pixels_from(cross.centre, geometry_);
  program_.use(background);
  glUniform1i(count_, count);
  glUniform3fv(arms_, count, arms.front().data());
  glUniform2f(centre_, static_cast<float>(centre.x), static_cast<float>(centre.y));
  glUniform2f(arm_size_, static_cast<float>(cross.arm_length.value),
              static_cast<float>(cross.line_width.value));
  const Pixels scale = pixels_per_degree(geometry_);
  const double reach = std::hypot(cross.arm_length.value, cross.line_width.value / 2);
  program_.paint(centre, {reach * scale.x + 1, reach * scale.y + 1});
}

}  // namespace limen
