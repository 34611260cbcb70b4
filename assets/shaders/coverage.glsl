// The share of a pixel that a figure covers.

const float quarter_pi = 0.78539816;

// The area of the unit disc's first quadrant that is within `a` of an axis. The arcsine is that of
// Abramowitz & Stegun 4.4.46, right to 2e-8.
vec4 strip(vec4 a) {
  vec4 series = 0.0308918810 + a * (-0.0170881256 + a * (0.0066700901 - a * 0.0012624911));
  series = 1.5707963050 + a * (-0.2145988016 + a * (0.0889789874 + a * (-0.0501743046 + a * series)));
  return quarter_pi + 0.5 * (a * sqrt(1.0 - a * a) - sqrt(1.0 - a) * series);
}

// Of the unit disc, exactly, for a pixel with this middle and size. A float has too few digits for
// it once the radius is over some tens of pixels.
float disc_share(vec2 middle, vec2 size) {
  vec4 edges = vec4(abs(middle) - 0.5 * size, abs(middle) + 0.5 * size);  // left, low, right, high
  vec4 reach = min(abs(edges), 1.0);
  vec4 strips = strip(reach);
  // The disc's area between its centre and each corner of the pixel.
  vec4 x = reach.zxzx;
  vec4 y = reach.wwyy;
  vec4 areas = mix(x * y, strips.zxzx + strips.wwyy - quarter_pi, step(1.0, x * x + y * y));
  vec2 near = sign(edges.xy);
  float share = dot(areas, vec4(1.0, -near.x, -near.y, near.x * near.y)) / (size.x * size.y);
  vec2 nearest = max(edges.xy, 0.0);
  return dot(nearest, nearest) >= 1.0 ? 0.0 : dot(edges.zw, edges.zw) <= 1.0 ? 1.0 : share;
}

// Of a half plane, exactly, for a pixel whose middle is `depth` degrees inside its edge.
float edge_share(float depth, vec2 normal) {
  // Seen along the edge, a pixel is a trapezium.
  vec2 sides = abs(normal) * pixel_size;
  float longer = max(sides.x, sides.y);
  float shorter = max(min(sides.x, sides.y), 1e-7);
  float into_slope = max(abs(depth) - 0.5 * (longer - shorter), 0.0);
  float share = (abs(depth) - 0.5 * into_slope * into_slope / shorter) / longer;
  return 0.5 + sign(depth) * (into_slope < shorter ? share : 0.5);
}

// Of a rectangle, from whose centre the pixel is `place` degrees. Only its corners are inexact.
float rectangle_share(vec2 place, vec2 forward, vec2 half_size) {
  vec2 sideways = vec2(-forward.y, forward.x);
  vec2 at = vec2(dot(place, forward), dot(place, sideways));
  return (edge_share(at.x + half_size.x, forward) - edge_share(at.x - half_size.x, forward)) *
         (edge_share(at.y + half_size.y, sideways) - edge_share(at.y - half_size.y, sideways));
}
