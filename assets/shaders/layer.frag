#include "quad.glsl"
// image: luminance, less the background

void main() {
  float change = texelFetch(image, ivec2(gl_FragCoord.xy), 0).r;
  if (change == 0.0) discard;
  colour = light(change, 1.0, true);
}
