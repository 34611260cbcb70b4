#include "stimuli/render/gabor_painter.h"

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

}  // namespace

GaborPainter::GaborPainter(const Geometry& geometry, const GammaCurve& gamma)
    : geometry_(geometry),
      program_("gabor.frag", geometry, gamma),
      count_(program_.uniform("count")),
      envelopes_(program_.uniform("envelopes")),
      carriers_(program_.uniform("carriers")),
      noise_key_(program_.uniform("noise_key")) {}

void GaborPainter::paint(const Gabor& gabor, const Scene& scene, Moment moment) const {
  constexpr double turn = 2 * std::numbers::pi;
  const Pixels scale = pixels_per_degree(geometry_);
  std::array<Vec4, Gabor::most_overlapping> envelopes{};
  std::array<Vec4, Gabor::most_overlapping> carriers{};
  int count = 0;
  const auto add = [&](const Gabor& patch) {
    if (count == Gabor::most_overlapping) throw std::length_error("too many Gabors overlap");
    const Pixels centre = pixels_from(patch.centre, geometry_);
    const double sd = patch.envelope_sd.value;
    const double orientation = radians_from(patch.orientation);
    const double radians_per_sd = turn * patch.frequency.value * sd;
    // Wrapped here in double precision, since a float loses the phase of a long drift.
    const double phase = std::remainder(
        radians_from(patch.phase) - turn * patch.drift.value * moment.time.count(), turn);
    envelopes[count] = vec4(centre.x, centre.y, 1 / (sd * scale.x), 1 / (sd * scale.y));
    carriers[count] = vec4(-std::sin(orientation) * radians_per_sd,
                           std::cos(orientation) * radians_per_sd, phase, patch.contrast.value);
    ++count;
  };
  add(gabor);
  for (const Item& item : scene.items) {
    const auto* other = std::get_if<Gabor>(&item);
    if (other != nullptr && other != &gabor && overlap(gabor, *other)) add(*other);
  }
  program_.use(scene.background);
  glUniform1i(count_, count);
  glUniform4fv(envelopes_, count, envelopes.front().data());
  glUniform4fv(carriers_, count, carriers.front().data());
  glUniform2ui(noise_key_, static_cast<GLuint>(moment.noise),
               static_cast<GLuint>(moment.noise >> 32U));
  const double reach = gabor.reach().value;
  program_.paint(pixels_from(gabor.centre, geometry_), {reach * scale.x, reach * scale.y});
}

}  // namespace limen
