// Comes before every fragment shader: turns a luminance in cd/m2 into a gray code.

uniform sampler1D inverse_gamma;  // for each cell: the code at its start, and the rise across it
uniform float black;
uniform float cells_per_candela;
uniform float background;
uniform uvec2 noise_key;

out vec4 colour;

float code_for(float luminance) {
  float place = clamp((luminance - black) * cells_per_candela, 0.0, float(GAMMA_CELLS));
  float cell = min(floor(place), float(GAMMA_CELLS - 1));
  vec2 line = texelFetch(inverse_gamma, int(cell), 0).rg;
  return line.x + line.y * (place - cell);
}

// Pixel noise, version 1: uniform on (0, 1). Integer arithmetic gives every driver the same value.
float noise() {
  ivec2 pixel = ivec2(gl_FragCoord.xy);
  uint bits = (uint(pixel.x | pixel.y << 16) ^ noise_key.x) * 0x9E3779B1u;
  bits = (bits ^ bits >> 16 ^ noise_key.y) * 0x85EBCA6Bu;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35u;
  return (float(int(bits >> 16)) + 0.5) / 65536.0;
}

vec4 gray(float code) { return vec4(vec3(floor(code) / TOP_CODE), 1.0); }

vec4 rounded(float luminance) { return gray(code_for(luminance) + 0.5); }

// The noisy bit (Allard & Faubert 2008): one of the two neighbouring codes, right on average.
vec4 dithered(float luminance) { return gray(code_for(luminance) + noise()); }
