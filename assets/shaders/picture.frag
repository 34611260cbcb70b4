#include "quad.glsl"
// first: widths a pixel along x and y; heights a pixel along x and y
// second: width and height in pixels; dark, less the background
// image: gray times opacity, and opacity, with the top row first

void main() {
  vec2 at = vec2(dot(from_centre(), first.xy), dot(from_centre(), first.zw));
  vec2 inside = clamp((0.5 - abs(at)) * second.xy + 0.5, 0.0, 1.0);
  vec2 texel = textureLod(image, vec2(0.5 + at.x, 0.5 - at.y), 0.0).rg;
  colour = light(inside.x * inside.y * (strength * texel.r + second.z * texel.g), 0.0, true);
}
