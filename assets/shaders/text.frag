uniform sampler2D coverage;  // top row first
uniform vec2 top_left;       // pixels
uniform float ink;

void main() {
  ivec2 texel = ivec2(gl_FragCoord.x - top_left.x, top_left.y - gl_FragCoord.y);
  float covered = texelFetch(coverage, texel, 0).r;
  if (covered == 0.0) discard;
  colour = rounded(mix(background, ink, covered));
}
