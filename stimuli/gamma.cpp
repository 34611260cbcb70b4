#include "stimuli/gamma.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

// Boost 1.74's pchip calls isnan unqualified.
using std::isnan;  // NOLINT(misc-unused-using-decls)
#include <boost/math/interpolators/pchip.hpp>

namespace limen {
namespace {

/// Displays are near a power law with a straight toe, so some such root of the luminance is nearly
/// straight between readings, however far apart they are.
struct Root {
  double exponent = 1;
  /// A little under black, where there is a toe.
  Luminance zero;

  [[nodiscard]] double of(Luminance luminance) const {
    return std::pow((luminance - zero).value, 1 / exponent);
  }
  [[nodiscard]] Luminance inverse(double root) const {
    return zero + Luminance{std::pow(std::max(0.0, root), exponent)};
  }
};

/// The one in which a line between each reading's neighbours comes nearest to it.
Root straightest_root(std::span<const GammaCurve::Reading> readings) {
  const Luminance black = readings.front().luminance;
  const Luminance range = readings.back().luminance - black;
  Root best;
  double least = HUGE_VAL;
  for (const double toe : {0.0, 0.001, 0.003, 0.01}) {
    for (int tenths = 10; tenths <= 32; ++tenths) {
      const Root root{tenths / 10.0, black - toe * range};
      double misfit = 0;
      for (auto inner = readings.begin() + 1; inner + 1 < readings.end(); ++inner) {
        const double share =
            1.0 * (inner->level - inner[-1].level) / (inner[1].level - inner[-1].level);
        const double line =
            std::lerp(root.of(inner[-1].luminance), root.of(inner[1].luminance), share);
        misfit += std::pow((root.inverse(line) - inner->luminance).value, 2);
      }
      if (misfit < least) best = root;
      least = std::min(least, misfit);
    }
  }
  return best;
}

}  // namespace

GammaCurve::GammaCurve(Table table) : table_(std::move(table)) {
  if (table_.empty() || !std::ranges::is_sorted(table_) || black() >= white()) {
    throw std::invalid_argument("a gamma curve must rise");
  }
}

GammaCurve GammaCurve::power_law(double exponent, Luminance black, Luminance white, int bits) {
  const int top = (1 << bits) - 1;
  Table table;
  for (int code = 0; code <= top; ++code)
    table.push_back(black + std::pow(1.0 * code / top, exponent) * (white - black));
  return GammaCurve(table);
}

GammaCurve GammaCurve::of_levels(int bits) { return power_law(1, {0}, {top_level}, bits); }

GammaCurve GammaCurve::through(std::span<const Reading> readings, int bits) {
  const GammaCurve levels = of_levels(bits);
  const auto code_of = [&](const Reading& reading) {
    return levels.nearest_code({1.0 * reading.level});
  };
  const Root root = straightest_root(readings);
  std::vector<double> codes;
  std::vector<double> roots;
  for (const Reading& reading : readings) {
    codes.push_back(code_of(reading));
    roots.push_back(root.of(reading.luminance));
  }
  const boost::math::interpolators::pchip curve(std::move(codes), std::move(roots));
  Table table(levels.table_.size());
  for (std::size_t next = 1; next < readings.size(); ++next) {
    const Reading& low = readings[next - 1];
    const Reading& high = readings[next];
    table.at(code_of(low)) = low.luminance;
    table.at(code_of(high)) = high.luminance;
    for (int code = code_of(low) + 1; code < code_of(high); ++code) {
      // Rounding must not make a flat stretch wobble.
      table[code] = std::clamp(root.inverse(curve(code)), table[code - 1], high.luminance);
    }
  }
  return GammaCurve(table);
}

double GammaCurve::code_for(Luminance luminance) const {
  const Luminance wanted = std::max(luminance, black());
  const auto above = std::ranges::upper_bound(table_, wanted) - table_.begin();
  if (above > top_code()) return top_code();
  const Luminance low = table_[above - 1];
  return static_cast<double>(above - 1) + (wanted - low).value / (table_[above] - low).value;
}

int GammaCurve::nearest_code(Luminance luminance) const {
  return static_cast<int>(std::lround(code_for(luminance)));
}

Luminance GammaCurve::nearest(Luminance luminance) const { return table_[nearest_code(luminance)]; }

Contrast GammaCurve::contrast_ceiling(Luminance background) const {
  if (background.value <= 0) return {0};
  return {std::min(background - black(), white() - background).value / background.value};
}

}  // namespace limen
