#include "quad.glsl"
// first: the length and width of an arm, in degrees
uniform int count;
uniform vec3 arms[MOST_ARMS];  // unit direction; luminance

// The share of a pixel, `width` wide and centred on x, that lies between low and high.
float share(float x, float low, float high, float width) {
  return clamp((min(x + width / 2.0, high) - max(x - width / 2.0, low)) / width, 0.0, 1.0);
}

void main() {
  vec2 place = from_centre() * pixel_size;
  vec2 arm_size = first.xy;
  // Arms meet in the middle: a pixel goes to the one that points most nearly at it, and is shared
  // where two tie, so that no arm is larger than another.
  float along = -1e9;
  for (int i = 0; i < count; ++i) along = max(along, dot(place, arms[i].xy));
  float owners = 0.0;
  float change = 0.0;
  float covered = 0.0;
  for (int i = 0; i < count; ++i) {
    vec2 forward = arms[i].xy;
    vec2 sideways = vec2(-forward.y, forward.x);
    float owner = step(along - 1e-3 * pixel_size.x, dot(place, forward));
    float cover = owner * share(along, -arm_size.y / 2.0, arm_size.x, length(forward * pixel_size)) *
                  share(dot(place, sideways), -arm_size.y / 2.0, arm_size.y / 2.0,
                        length(sideways * pixel_size));
    owners += owner;
    covered += cover;
    change += cover * (arms[i].z - background);
  }
  if (covered == 0.0) discard;
  colour = light(change / owners, covered / owners, false);
}
