uniform vec4 corners;  // left, bottom, right, top, in clip space

void main() {
  gl_Position = vec4(mix(corners.xy, corners.zw, bvec2(gl_VertexID & 1, gl_VertexID & 2)), 0, 1);
}
