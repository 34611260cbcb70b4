#include "stimuli/render/mark_painter.h"

#include <algorithm>
#include <cmath>

namespace limen {

MarkPainter::MarkPainter(const Surface& surface)
    : surface_(&surface),
      shapes_(surface, "shape.frag"),
      patches_(surface, "patch.frag"),
      crosses_(surface, "cross.frag",
               "#define MOST_ARMS " + std::to_string(Cross::most_arms) + "\n") {}

Stroke MarkPainter::stroke(const Shape& shape, const Pass& pass) {
  const bool disc = shape.outline == Shape::Outline::disc;
  const auto half_of = [](Degrees size) { return Degrees{std::max(size.value / 2, 1e-9)}; };
  const Offset half{half_of(shape.length), half_of(disc ? shape.length : shape.width)};
  Quad quad = quad_round(*surface_, pixels_from(shape.centre, surface_->geometry), half,
                         disc ? Angle{} : shape.orientation);
  quad.bevel = disc ? Quad::round_bevel : 0;
  quad.strength = static_cast<float>((shape.luminance - pass.background).value);
  const double turn = radians_from(shape.orientation);
  quad.first = floats(std::cos(turn), std::sin(turn), half.x.value, half.y.value);
  quad.second[0] = static_cast<float>(shape.hole.value / 2);
  quad.whole[0] = disc ? 1 : 0;
  return {quad, &shapes_};
}

Stroke MarkPainter::stroke(const Patch& patch, const Pass& pass) {
  const Pixels centre = pixels_from(patch.centre, surface_->geometry);
  const Pixels half{patch.width.value * surface_->scale.x / 2,
                    patch.height.value * surface_->scale.y / 2};
  Quad quad =
      quad_between({centre.x - half.x, centre.y - half.y}, {centre.x + half.x, centre.y + half.y});
  const Luminance luminance =
      patch.dithered ? patch.luminance : surface_->gamma.nearest(patch.luminance);
  quad.strength = static_cast<float>((luminance - pass.background).value);
  quad.whole[0] = patch.dithered ? 1 : 0;
  return {quad, &patches_};
}

Stroke MarkPainter::stroke(const Cross& cross, const Pass& /*pass*/) {
  const Degrees reach{std::hypot(cross.arm_length.value, cross.line_width.value / 2)};
  Quad quad = quad_round(*surface_, pixels_from(cross.centre, surface_->geometry), {reach, reach});
  quad.first = floats(cross.arm_length.value, cross.line_width.value, 0, 0);
  return {quad, &crosses_};
}

void MarkPainter::set_arms(const Cross& cross, const Pass& pass) {
  std::array<std::array<float, 3>, Cross::most_arms> arms{};
  int count = 0;
  for (const Cross::Arm& arm : cross.arms) {
    const double direction = radians_from(arm.direction);
    // The layer is dithered, which leaves only a gray code's own luminance steady.
    const Luminance shown = pass.layered ? surface_->gamma.nearest(arm.luminance) : arm.luminance;
    arms.at(count++) = floats(std::cos(direction), std::sin(direction), shown.value);
  }
  crosses_.use(pass);
  glUniform1i(crosses_.uniform("count"), count);
  glUniform3fv(crosses_.uniform("arms"), count, arms.front().data());
}

}  // namespace limen
