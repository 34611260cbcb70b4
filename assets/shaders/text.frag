#include "quad.glsl"
// first: half the width and height, in pixels
// image: coverage, with the top row first

void main() {
  float covered = texelFetch(image, ivec2(first.xy + vec2(1, -1) * from_centre()), 0).r;
  if (covered == 0.0) discard;
  colour = light(covered * strength, covered, true);
}
