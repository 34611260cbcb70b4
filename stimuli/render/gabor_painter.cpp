#include "stimuli/render/gabor_painter.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

namespace limen {
namespace {

using Vec4 = std::array<float, 4>;

Vec4 vec4(double x, double y, double z, double w) {
  return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z),
          static_cast<float>(w)};
}

bool squares_meet(const Gabor& a, const Gabor& b) {
  const Offset first = offset_from(a.centre);
  const Offset second = offset_from(b.centre);
  return std::max(std::abs((first.x - second.x).value), std::abs((first.y - second.y).value)) <
         (a.reach() + b.reach()).value;
}

}  // namespace

GaborPainter::Shader::Shader(const Geometry& geometry, const GammaCurve& gamma, int most_gabors)
    : program("gabor.frag", geometry, gamma,
              fmt::format("#define MOST_GABORS {}\n#define REACH_IN_SDS {:.1f}\n", most_gabors,
                          Gabor::reach_in_sds)),
      count(program.uniform("count")),
      envelopes(program.uniform("envelopes")),
      carriers(program.uniform("carriers")),
      noise_key(program.uniform("noise_key")) {
  // A patch is round, and a bevel of 0.293 would just touch it.
  glUniform1f(program.uniform("bevel"), 0.285F);
}

GaborPainter::GaborPainter(const Geometry& geometry, const GammaCurve& gamma)
    : geometry_(geometry),
      lone_(geometry, gamma, 1),
      overlapping_(geometry, gamma, Gabor::most_overlapping) {}

void GaborPainter::paint(const Gabor& gabor, const Scene& scene, Moment moment) const {
  const Pixels scale = pixels_per_degree(geometry_);
  std::array<Vec4, Gabor::most_overlapping> envelopes{};
  std::array<Vec4, Gabor::most_overlapping> carriers{};
  int count = 0;
  const auto add = [&](const Gabor& patch) {
    if (count == Gabor::most_overlapping) throw std::length_error("too many Gabors overlap");
    const Pixels centre = pixels_from(patch.centre, geometry_);
    const double sd = patch.envelope_sd.value;
    const double orientation = radians_from(patch.orientation);
    const double cycles_per_sd = patch.frequency.value * sd;
    // Wrapped here in double precision, since a float loses the phase of a long drift.
    const double phase =
        std::remainder(patch.phase.value / 360 - patch.drift.value * moment.time.count(), 1);
    envelopes[count] = vec4(centre.x, centre.y, 1 / (sd * scale.x), 1 / (sd * scale.y));
    carriers[count] = vec4(-std::sin(orientation) * cycles_per_sd,
                           std::cos(orientation) * cycles_per_sd, phase, patch.contrast.value);
    ++count;
  };
  add(gabor);
  for (const Item& item : scene.items) {
    const auto* other = std::get_if<Gabor>(&item);
    if (other != nullptr && other != &gabor && squares_meet(gabor, *other)) add(*other);
  }
  const Shader& shader = count == 1 ? lone_ : overlapping_;
  shader.program.use(scene.background);
  glUniform1i(shader.count, count);
  glUniform4fv(shader.envelopes, count, envelopes.front().data());
  glUniform4fv(shader.carriers, count, carriers.front().data());
  glUniform2ui(shader.noise_key, static_cast<GLuint>(moment.noise),
               static_cast<GLuint>(moment.noise >> 32U));
  const double reach = gabor.reach().value;
  shader.program.paint(pixels_from(gabor.centre, geometry_), {reach * scale.x, reach * scale.y});
}

}  // namespace limen
