// The patch being painted comes first, and those that overlap it follow.
uniform int count;
uniform vec4 envelopes[MOST_GABORS];  // centre in pixels; SDs a pixel along x and y
uniform vec4 carriers[MOST_GABORS];   // radians an SD along x and y; phase; contrast

vec2 sds_from(int i) { return (gl_FragCoord.xy - envelopes[i].xy) * envelopes[i].zw; }

bool reaches(vec2 sds) { return dot(sds, sds) <= REACH_IN_SDS * REACH_IN_SDS; }

float modulation(vec2 sds, vec4 carrier) {
  return carrier.w * exp(-0.5 * dot(sds, sds)) * cos(dot(sds, carrier.xy) + carrier.z);
}

void main() {
  if (!reaches(sds_from(0))) discard;
  float sum = modulation(sds_from(0), carriers[0]);
  for (int i = 1; i < count; ++i) {
    if (reaches(sds_from(i))) sum += modulation(sds_from(i), carriers[i]);
  }
  colour = dithered(background * (1.0 + sum));
}
