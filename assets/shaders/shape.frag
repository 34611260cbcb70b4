#include "quad.glsl"
#include "coverage.glsl"
// first: the unit vector along its length; half its length and width, in degrees
// second.x: the radius of the hole
// whole.x: 1 for a disc

float circle_share(vec2 place, float radius) {
  if (radius < 16.0 * pixel_size.x) return disc_share(place / radius, pixel_size / radius);
  float out_by = length(place);
  return out_by > 0.0 ? edge_share(radius - out_by, place / out_by) : 1.0;
}

void main() {
  vec2 place = from_centre() * pixel_size;
  float covered;
  if (whole.x == 1u) {
    covered = circle_share(place, first.z);
    if (second.x > 0.0) covered -= circle_share(place, second.x);
  } else {
    covered = rectangle_share(place, first.xy, first.zw);
  }
  if (covered <= 0.0) discard;
  colour = light(covered * strength, covered, true);
}
