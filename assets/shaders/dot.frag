#include "coverage.glsl"
flat in vec4 spot;     // centre in pixels; luminance; 1 to dither, and 0 to round
uniform vec2 radii;    // a pixel, along x and y
uniform vec4 nothing;  // the colour that leaves a pixel alone, as it is blended

// A pixel gets the exact share of it that the disc covers, so a dot's light is the same wherever it is.
void main() {
  float covered = disc_share((gl_FragCoord.xy - spot.xy) * radii, radii);
  colour = covered > 0.0 ? light(covered * (spot.z - background), covered, spot.w > 0.0) : nothing;
}
