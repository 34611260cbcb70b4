#include "paradigms/custom/clipping.h"

namespace limen::custom {
namespace {

using expression::clearly_less;

/// The most that a pattern's aperture can pass anywhere within a part of the screen.
double greatest_weight(const Footprint& pattern, Range x, Range y) {
  const double across = absolute(x - pattern.x).low;
  const double up = absolute(y - pattern.y).low;
  if (pattern.shape == Aperture::Shape::rectangle)
    return across < pattern.half_width && up < pattern.half_height ? 1 : 0;
  const double radii = std::hypot(across, up) / pattern.half_width;
  if (radii >= 1) return 0;
  return pattern.shape == Aperture::Shape::circle
             ? 1
             : std::exp(-std::pow(Gabor::reach_in_sds * radii, 2) / 2);
}

/// Halves the screen until each part is within the limit, or is too small to matter.
struct Search {
  double Footprint::*light;
  double limit, smallest;
  Evaluation& evaluation;

  [[nodiscard]] std::optional<double> excess(const std::vector<const Footprint*>& patterns, Range x,
                                             Range y) const {
    evaluation.spend(patterns.size());
    std::vector<const Footprint*> near;
    double sum = 0;
    for (const Footprint* pattern : patterns) {
      const double added = pattern->*light * greatest_weight(*pattern, x, y);
      if (added > 0) near.push_back(pattern);
      sum += added;
    }
    if (!clearly_less(limit, sum)) return std::nullopt;
    const bool wide = x.high - x.low > y.high - y.low;
    const Range side = wide ? x : y;
    if (side.high - side.low < smallest) return sum;
    const double middle = (side.low + side.high) / 2;
    std::array halves{Range{side.low, middle}, Range{middle, side.high}};
    // The stronger half first, so that what is found is near the worst.
    const auto strength = [&](Range half) {
      double most = 0;
      for (const Footprint* pattern : near)
        most += pattern->*light * greatest_weight(*pattern, wide ? half : x, wide ? y : half);
      return most;
    };
    if (strength(halves[1]) > strength(halves[0])) std::swap(halves[0], halves[1]);
    for (const Range half : halves) {
      if (const std::optional<double> found = excess(near, wide ? half : x, wide ? y : half)) {
        return near.size() == 1 ? sum : *found;
      }
    }
    return std::nullopt;
  }
};

}  // namespace

std::optional<Luminance> clipped_sum(const std::vector<Footprint>& patterns, const Display& display,
                                     Evaluation& evaluation) {
  std::vector<const Footprint*> all;
  all.reserve(patterns.size());
  for (const Footprint& pattern : patterns) all.push_back(&pattern);
  const Offset half = half_size(display.rig.geometry);
  const Range x{-half.x.value, half.x.value};
  const Range y{-half.y.value, half.y.value};
  const double pixel = 1 / pixels_per_degree(display.rig.geometry).x;
  const Luminance background = display.style.background;
  const GammaCurve& gamma = display.rig.gamma;
  if (const auto over =
          Search{&Footprint::brighter, (gamma.white() - background).value, pixel / 2, evaluation}
              .excess(all, x, y))
    return background + Luminance{*over};
  if (const auto under =
          Search{&Footprint::darker, (background - gamma.black()).value, pixel / 2, evaluation}
              .excess(all, x, y))
    return background - Luminance{*under};
  return std::nullopt;
}

}  // namespace limen::custom
