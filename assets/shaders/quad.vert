// One instance for each `Quad` of quads.h.
layout(location = 0) in vec4 quad_place;  // centre in pixels; bevel; strength
layout(location = 1) in vec4 quad_axes;
layout(location = 2) in vec4 quad_first;
layout(location = 3) in vec4 quad_second;
layout(location = 4) in uvec4 quad_whole;
uniform vec2 screen;  // pixels

flat out vec2 centre;
flat out float strength;
flat out vec4 first, second;
flat out uvec4 whole;

// A strip of eight vertices, in left and right pairs from the bottom up.
void main() {
  int pair = gl_VertexID / 2;
  float cut = 1.0 - 2.0 * quad_place.z;
  vec2 corner = pair == 0 || pair == 3 ? vec2(cut, 1.0) : vec2(1.0, cut);
  corner = mix(-corner, corner, bvec2(gl_VertexID & 1, pair & 2));
  vec2 pixel = quad_place.xy + corner.x * quad_axes.xy + corner.y * quad_axes.zw;
  gl_Position = vec4(2.0 * pixel / screen - 1.0, 0, 1);
  centre = quad_place.xy;
  strength = quad_place.w;
  first = quad_first;
  second = quad_second;
  whole = quad_whole;
}
