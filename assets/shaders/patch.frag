#include "quad.glsl"
// whole.x: 1 to dither

void main() { colour = light(strength, 1.0, whole.x == 1u); }
