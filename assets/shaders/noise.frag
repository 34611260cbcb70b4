#include "quad.glsl"
#include "aperture.glsl"
// second: the grid's bottom left corner, in pixels; elements a pixel along x and y
// whole: white noise's key; or filtered noise's columns and rows, and where its sample starts
// image: one long list, in rows of 2^ROW_BITS, of the normal's quantiles or of the samples

void main() {
  ivec2 cell = max(ivec2((gl_FragCoord.xy - second.xy) * second.zw), 0);
#ifdef WHITE
  int index = int(hash(cell, whole.xy) >> (32 - ROW_BITS));
#else
  cell = min(cell, ivec2(whole.xy) - 1);
  int index = int(whole.z) + cell.y * int(whole.x) + cell.x;
#endif
  float value = texelFetch(image, ivec2(index & ((1 << ROW_BITS) - 1), index >> ROW_BITS), 0).r;
  colour = light(strength * aperture() * value, 0.0, true);
}
