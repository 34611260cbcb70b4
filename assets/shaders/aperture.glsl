// first: radii a pixel along x and y; how many edges' widths make each radius
// whole.w: 1 for a raised cosine, and 0 for a hard edge, which is a ramp one pixel wide

// A minimax polynomial, right to 1e-6. GLSL promises no precision at all for its own cos.
float cos_of_cycles(float cycles) {
  float u = abs(fract(cycles) - 0.5) - 0.25;
  float v = u * u;
  return u * (6.2831640 - 41.337142 * v) + u * v * v * (81.34076 - 70.9934 * v);
}

float edge_weight(float depth) {
  float soft = depth <= 0.0 ? 0.0 : 0.5 - 0.5 * cos_of_cycles(0.5 * min(depth, 1.0));
  return whole.w == 1u ? soft : clamp(depth + 0.5, 0.0, 1.0);
}

float aperture() {
  vec2 radii = from_centre() * first.xy;
#if defined(GAUSSIAN)
  float square = dot(radii, radii);
  return square <= 1.0 ? exp(-0.5 * REACH_IN_SDS * REACH_IN_SDS * square) : 0.0;
#elif defined(CIRCLE)
  return edge_weight((1.0 - length(radii)) * min(first.z, first.w));
#else
  vec2 depth = (1.0 - abs(radii)) * first.zw;
  return edge_weight(depth.x) * edge_weight(depth.y);
#endif
}
