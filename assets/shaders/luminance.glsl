// Comes before every fragment shader: turns a luminance in cd/m2 into a gray code.

uniform sampler1D inverse_gamma;  // for each cell: the code at its start, and the rise across it
uniform float black;
uniform float cells_per_candela;
uniform float background;
uniform uvec2 noise_key;
uniform vec2 pixel_size;  // degrees

out vec4 colour;

float code_for(float luminance) {
  float place = clamp((luminance - black) * cells_per_candela, 0.0, float(GAMMA_CELLS));
  float cell = min(floor(place), float(GAMMA_CELLS - 1));
  vec2 line = texelFetch(inverse_gamma, int(cell), 0).rg;
  return line.x + line.y * (place - cell);
}

// Integer arithmetic gives every driver the same bits. The high ones are the best mixed.
uint hash(ivec2 cell, uvec2 key) {
  uint bits = (uint(cell.x | cell.y << 16) ^ key.x) * 0x9E3779B1u;
  bits = (bits ^ bits >> 16 ^ key.y) * 0x85EBCA6Bu;
  return (bits ^ bits >> 13) * 0xC2B2AE35u;
}

// Pixel noise, version 1: uniform on (0, 1).
float noise() { return (float(int(hash(ivec2(gl_FragCoord.xy), noise_key) >> 16)) + 0.5) / 65536.0; }

vec4 gray(float code) { return vec4(vec3(floor(code) / TOP_CODE), 1.0); }

// A pixel that hides a share of what is under it, and adds `change` to the background's luminance.
// Dither is the noisy bit (Allard & Faubert 2008): one of two neighbouring codes, right on average.
vec4 light(float change, float hidden, bool dither) {
#ifdef LAYERED
  return vec4(change, 0.0, 0.0, hidden);
#else
  return gray(code_for(background + change) + (dither ? noise() : 0.5));
#endif
}
