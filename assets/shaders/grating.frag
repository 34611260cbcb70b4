#include "quad.glsl"
#include "aperture.glsl"
// second: cycles a pixel along x and y; phase in cycles

// No discard: it would cost a software renderer a quarter of the frame.
void main() {
  float wave = cos_of_cycles(dot(from_centre(), second.xy) + second.z);
  colour = light(strength * aperture() * wave, 0.0, true);
}
