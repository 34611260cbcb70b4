// Every patch that reaches into the square being painted.
uniform int count;
uniform vec4 envelopes[MOST_GABORS];  // centre in pixels; SDs a pixel along x and y
uniform vec4 carriers[MOST_GABORS];   // cycles an SD along x and y; phase in cycles; contrast

// A minimax polynomial, right to 1e-6. GLSL promises no precision at all for its own cos.
float cos_of_cycles(float cycles) {
  float u = abs(fract(cycles) - 0.5) - 0.25;
  float v = u * u;
  return u * (6.2831640 - 41.337142 * v) + u * v * v * (81.34076 - 70.9934 * v);
}

float modulation(vec4 envelope, vec4 carrier) {
  vec2 sds = (gl_FragCoord.xy - envelope.xy) * envelope.zw;
  float square = dot(sds, sds);
  float wave = carrier.w * exp(-0.5 * square) * cos_of_cycles(dot(sds, carrier.xy) + carrier.z);
  return square <= REACH_IN_SDS * REACH_IN_SDS ? wave : 0.0;
}

// No discard: it would cost a software renderer a quarter of the frame.
void main() {
  float sum = modulation(envelopes[0], carriers[0]);
  for (int i = 1; i < MOST_GABORS && i < count; ++i) sum += modulation(envelopes[i], carriers[i]);
  colour = dithered(background * (1.0 + sum));
}
