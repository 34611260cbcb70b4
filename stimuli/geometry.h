#pragma once

#include "stimuli/units.h"

namespace limen {

/// A direction of gaze from the screen's centre, x to the right and y up. Its eccentricity is
/// hypot(x, y).
struct Point {
  Degrees x, y;
  bool operator==(const Point&) const = default;
};

/// A vector on the glass, at the scale of the screen's centre (distance · π/180 a degree). Lengths
/// within an item use it, so that stripes stay parallel.
struct Offset {
  Degrees x, y;
  bool operator==(const Offset&) const = default;
};

/// A flat screen, seen square on from opposite its centre.
struct Geometry {
  Centimetres width, height, distance;
  /// Drawable pixels, which on a dense screen outnumber the window's own coordinates.
  int columns = 0, rows = 0;
  bool operator==(const Geometry&) const = default;
};

struct Pixels {
  double x = 0, y = 0;
};

Point point_at(Degrees eccentricity, Angle direction);
/// Where a point lies on the glass: distance · tan(eccentricity) from the centre.
Offset offset_from(Point point);
Point point_from(Offset offset);

/// From the screen's centre to its top right corner.
Offset half_size(const Geometry& geometry);
Pixels pixels_per_degree(const Geometry& geometry);
/// Counted from the screen's bottom left corner, as OpenGL does.
Pixels pixels_from(Point point, const Geometry& geometry);
/// Stripes this fine have two pixels a cycle, and finer ones alias.
CyclesPerDegree nyquist_frequency(const Geometry& geometry);

}  // namespace limen
