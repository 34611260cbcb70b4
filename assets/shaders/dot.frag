flat in vec4 spot;        // centre in pixels; luminance; 1 to dither, and 0 to round
uniform vec2 pixel_size;  // in radii

const float quarter_pi = 0.78539816;

// The area of the unit disc's first quadrant that is within `a` of an axis. The arcsine is that of
// Abramowitz & Stegun 4.4.46, right to 2e-8.
vec4 strip(vec4 a) {
  vec4 series = 0.0308918810 + a * (-0.0170881256 + a * (0.0066700901 - a * 0.0012624911));
  series = 1.5707963050 + a * (-0.2145988016 + a * (0.0889789874 + a * (-0.0501743046 + a * series)));
  return quarter_pi + 0.5 * (a * sqrt(1.0 - a * a) - sqrt(1.0 - a) * series);
}

// A pixel gets the exact share of it that the disc covers, so a dot's light is the same wherever it is.
void main() {
  vec2 middle = abs(gl_FragCoord.xy - spot.xy) * pixel_size;
  vec4 edges = vec4(middle - 0.5 * pixel_size, middle + 0.5 * pixel_size);  // left, low, right, high
  vec4 reach = min(abs(edges), 1.0);
  vec4 strips = strip(reach);
  // The disc's area between its centre and each corner of the pixel.
  vec4 x = reach.zxzx;
  vec4 y = reach.wwyy;
  vec4 areas = mix(x * y, strips.zxzx + strips.wwyy - quarter_pi, step(1.0, x * x + y * y));
  vec2 near = sign(edges.xy);
  float covered = dot(areas, vec4(1.0, -near.x, -near.y, near.x * near.y)) / (pixel_size.x * pixel_size.y);
  vec2 nearest = max(edges.xy, 0.0);
  float code = code_for(mix(background, spot.z, covered)) + mix(0.5, noise(), spot.w);
  // The brighter of this and what is there already shows, so black leaves a pixel alone.
  colour = gray(dot(nearest, nearest) < 1.0 ? code : 0.0);
}
