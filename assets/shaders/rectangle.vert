uniform vec4 corners;  // left, bottom, right, top, in clip space
uniform float bevel;   // the share of each side that is cut off at a corner

// A strip of eight vertices, in left and right pairs from the bottom up.
void main() {
  int pair = gl_VertexID / 2;
  float x = pair == 0 || pair == 3 ? bevel : 0.0;
  float y = pair == 1 || pair == 2 ? bevel : 0.0;
  bvec2 far_side = bvec2(gl_VertexID & 1, pair & 2);
  vec2 own = mix(corners.xy, corners.zw, far_side);
  vec2 other = mix(corners.zw, corners.xy, far_side);
  gl_Position = vec4(own + vec2(x, y) * (other - own), 0, 1);
}
