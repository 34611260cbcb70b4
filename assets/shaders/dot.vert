layout(location = 0) in vec4 place;  // centre in pixels; luminance; 1 to dither
uniform vec2 screen;                 // pixels
uniform float point_size;
flat out vec4 spot;

void main() {
  spot = place;
  gl_PointSize = point_size;
  gl_Position = vec4(2.0 * place.xy / screen - 1.0, 0, 1);
}
