#include "stimuli/render/pattern_painter.h"

#include <fmt/core.h>

#include <cmath>

#include "stimuli/hash.h"
#include "stimuli/noise.h"

namespace limen {
namespace {

std::array<Program, 3> for_each_aperture(const Surface& surface, std::string_view shader,
                                         std::string_view defines = "") {
  const auto with = [&](std::string_view aperture) {
    return Program(surface, shader,
                   fmt::format("#define {}\n#define REACH_IN_SDS {:.1f}\n#define ROW_BITS {}\n{}",
                               aperture, Gabor::reach_in_sds, quantile_bits, defines));
  };
  return {with("GAUSSIAN"), with("CIRCLE"), with("RECTANGLE")};
}

bool is_white(const Noise& noise) { return noise.high.value <= 0; }

int samples_shown(const Noise& noise) {
  return noise.renewal.value > 0 ? std::max(1, noise.samples) : 1;
}

GlObject upload(const NoiseValues& values) {
  constexpr int columns = 1 << quantile_bits;
  const auto rows = static_cast<int>(values.size() / columns);
  const auto rest = static_cast<int>(values.size() % columns);
  GlObject image = upload_image(GL_R16_SNORM, columns, rows + 1, GL_RED, GL_SHORT, nullptr);
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, columns, rows, GL_RED, GL_SHORT, values.data());
  glTexSubImage2D(GL_TEXTURE_2D, 0, 0, rows, rest, 1, GL_RED, GL_SHORT,
                  std::span(values).last(rest).data());
  return image;
}

}  // namespace

PatternPainter::PatternPainter(const Surface& surface)
    : surface_(&surface),
      gratings_(for_each_aperture(surface, "grating.frag")),
      white_noise_(for_each_aperture(surface, "noise.frag", "#define WHITE\n")),
      filtered_noise_(for_each_aperture(surface, "noise.frag")) {}

bool PatternPainter::same_values(const Noise& a, const Noise& b) {
  if (is_white(a) || is_white(b)) return is_white(a) && is_white(b);
  const auto recipe = [](const Noise& noise) {
    return std::tuple(noise.seed, noise.aperture.width, noise.aperture.height, noise.element,
                      noise.low, noise.high, noise.falloff, noise.orientation,
                      noise.orientation_width, samples_shown(noise));
  };
  return recipe(a) == recipe(b);
}

void PatternPainter::prepare(std::span<const Scene* const> scenes) {
  values_.renew(scenes, [&](Noise noise) {
    if (is_white(noise)) return upload(normal_quantiles());
    noise.samples = samples_shown(noise);
    return upload(filtered_noise(noise, surface_->scale));
  });
}

Stroke PatternPainter::through(const Aperture& aperture, Point centre, Programs& programs) const {
  const Pixels scale = surface_->scale;
  const Offset half{{std::max(aperture.width.value / 2, 1e-9)},
                    {std::max(aperture.height.value / 2, 1e-9)}};
  const bool soft = aperture.edge.value * std::min(scale.x, scale.y) >= 1;
  const Pixels edges_per_degree =
      soft ? Pixels{1 / aperture.edge.value, 1 / aperture.edge.value} : scale;
  Quad quad = quad_round(*surface_, pixels_from(centre, surface_->geometry), half);
  quad.bevel = aperture.shape == Aperture::Shape::rectangle ? 0 : Quad::round_bevel;
  quad.first = floats(1 / (half.x.value * scale.x), 1 / (half.y.value * scale.y),
                      half.x.value * edges_per_degree.x, half.y.value * edges_per_degree.y);
  quad.whole[3] = soft ? 1 : 0;
  const auto shape = static_cast<int>(aperture.shape);
  return {.quad = quad, .program = &programs.at(shape), .turn = shape};
}

Stroke PatternPainter::stroke_at(const Grating& grating, Seconds time, Luminance background) {
  Stroke stroke = through(grating.aperture, grating.centre, gratings_);
  const double orientation = radians_from(grating.orientation);
  // Wrapped here in double precision, since a float loses the phase of a long drift.
  const double phase =
      std::remainder(grating.phase.value / 360 - grating.drift.value * time.count(), 1);
  const double reversal =
      std::cos(2 * std::numbers::pi * grating.counterphase.value * time.count());
  stroke.quad.strength = static_cast<float>(background.value * grating.contrast.value * reversal);
  stroke.quad.second =
      floats(-std::sin(orientation) * grating.frequency.value / surface_->scale.x,
             std::cos(orientation) * grating.frequency.value / surface_->scale.y, phase, 0);
  return stroke;
}

Stroke PatternPainter::stroke(const Gabor& gabor, const Pass& pass) {
  const Grating grating{
      .centre = gabor.centre,
      .aperture = {Aperture::Shape::gaussian, 2 * gabor.reach(), 2 * gabor.reach()},
      .orientation = gabor.orientation,
      .frequency = gabor.frequency,
      .contrast = gabor.contrast,
      .drift = gabor.drift,
      .phase = gabor.phase};
  return stroke_at(grating, pass.moment.time, pass.background);
}

Stroke PatternPainter::stroke(const Grating& grating, const Pass& pass) {
  return stroke_at(grating, seconds_from(pass.moment.frame + grating.age, pass.moment.refresh),
                   pass.background);
}

Stroke PatternPainter::stroke(const Noise& noise, const Pass& pass) {
  Stroke stroke =
      through(noise.aperture, noise.centre, is_white(noise) ? white_noise_ : filtered_noise_);
  stroke.image = values_.at(noise).name();
  stroke.turn = Stroke::last_turn - 1;
  Quad& quad = stroke.quad;
  quad.strength =
      static_cast<float>(pass.background.value * noise.contrast.value * Noise::peak_in_sds);
  const auto [columns, rows, element] = grid_of(noise, surface_->scale);
  quad.second =
      floats(std::round(quad.centre[0] - columns * element.x / 2),
             std::round(quad.centre[1] - rows * element.y / 2), 1 / element.x, 1 / element.y);
  const int sample =
      noise.renewal.value > 0 ? (pass.moment.frame + noise.age).value / noise.renewal.value : 0;
  if (is_white(noise)) {
    const std::uint64_t key = hashed(hashed(noise.seed, 0), sample);
    quad.whole[0] = static_cast<std::uint32_t>(key);
    quad.whole[1] = static_cast<std::uint32_t>(key >> 32U);
  } else {
    quad.whole[0] = columns;
    quad.whole[1] = rows;
    quad.whole[2] = sample % samples_shown(noise) * columns * rows;
  }
  return stroke;
}

}  // namespace limen
