#include "stimuli/geometry.h"

#include <algorithm>
#include <cmath>

namespace limen {

Point point_at(Degrees eccentricity, Angle direction) {
  const double angle = radians_from(direction);
  return {std::cos(angle) * eccentricity, std::sin(angle) * eccentricity};
}

Offset offset_from(Point point) {
  const double eccentricity = std::hypot(point.x.value, point.y.value) * radians_per_degree;
  const double stretch = eccentricity > 0 ? std::tan(eccentricity) / eccentricity : 1;
  return {stretch * point.x, stretch * point.y};
}

Point point_from(Offset offset) {
  const double tangent = std::hypot(offset.x.value, offset.y.value) * radians_per_degree;
  const double shrink = tangent > 0 ? std::atan(tangent) / tangent : 1;
  return {shrink * offset.x, shrink * offset.y};
}

Offset half_size(const Geometry& geometry) {
  const double degree = geometry.distance.value * radians_per_degree;
  return {{geometry.width.value / degree / 2}, {geometry.height.value / degree / 2}};
}

Pixels pixels_per_degree(const Geometry& geometry) {
  const Offset half = half_size(geometry);
  return {geometry.columns / (2 * half.x.value), geometry.rows / (2 * half.y.value)};
}

Pixels pixels_from(Point point, const Geometry& geometry) {
  const Offset offset = offset_from(point);
  const Pixels scale = pixels_per_degree(geometry);
  return {geometry.columns / 2.0 + offset.x.value * scale.x,
          geometry.rows / 2.0 + offset.y.value * scale.y};
}

CyclesPerDegree nyquist_frequency(const Geometry& geometry) {
  const Pixels scale = pixels_per_degree(geometry);
  return {std::min(scale.x, scale.y) / 2};
}

}  // namespace limen
