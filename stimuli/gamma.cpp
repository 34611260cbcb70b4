#include "stimuli/gamma.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <vector>

// Boost 1.74's pchip calls isnan unqualified.
using std::isnan;  // NOLINT(misc-unused-using-decls)
#include <boost/math/interpolators/pchip.hpp>

namespace limen {

GammaCurve::GammaCurve(const Table& table) : table_(table) {
  if (!std::ranges::is_sorted(table_) || black() >= white()) {
    throw std::invalid_argument("a gamma curve must rise");
  }
}

GammaCurve GammaCurve::power_law(double exponent, Luminance black, Luminance white) {
  Table table;
  for (int code = 0; code <= top_code; ++code) {
    table[code] = black + std::pow(code / double{top_code}, exponent) * (white - black);
  }
  return GammaCurve(table);
}

GammaCurve GammaCurve::through(std::span<const Reading> readings) {
  // Displays are near a power law, so this root of the luminance is nearly straight between
  // readings, however far apart they are.
  constexpr double typical_exponent = 2.2;
  const Luminance black = readings.front().luminance;
  std::vector<double> codes;
  std::vector<double> roots;
  for (const Reading& reading : readings) {
    codes.push_back(reading.code);
    roots.push_back(std::pow((reading.luminance - black).value, 1 / typical_exponent));
  }
  const boost::math::interpolators::pchip root(std::move(codes), std::move(roots));
  Table table;
  for (std::size_t next = 1; next < readings.size(); ++next) {
    const Reading& low = readings[next - 1];
    const Reading& high = readings[next];
    table.at(low.code) = low.luminance;
    table.at(high.code) = high.luminance;
    for (int code = low.code + 1; code < high.code; ++code) {
      const Luminance above_black{std::pow(std::max(0.0, root(code)), typical_exponent)};
      // Rounding must not make a flat stretch wobble.
      table[code] = std::clamp(black + above_black, table[code - 1], high.luminance);
    }
  }
  return GammaCurve(table);
}

double GammaCurve::code_for(Luminance luminance) const {
  const Luminance wanted = std::max(luminance, black());
  const auto above = std::ranges::upper_bound(table_, wanted) - table_.begin();
  if (above > top_code) return top_code;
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
