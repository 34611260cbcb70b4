#pragma once

#include <cmath>
#include <span>

namespace limen {

/// Of values in rising order, interpolated as R and NumPy do by default.
inline double quantile(std::span<const double> sorted, double share) {
  const double place = share * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return below + 1 == sorted.size()
             ? sorted.back()
             : std::lerp(sorted[below], sorted[below + 1], place - std::floor(place));
}

}  // namespace limen
