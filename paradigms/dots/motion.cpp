#include "paradigms/dots/motion.h"

#include "paradigms/input/quantities.h"

namespace limen::dots {
namespace {

Degrees read_distance(const Setting& setting) {
  const Degrees distance = read_degrees(setting);
  if (distance.value < 0) setting.refuse("it cannot be negative", "Give 0 arcmin or more");
  return distance;
}

}  // namespace

Motion read_motion(const Setting& dots) {
  dots.allow(
      {"diameter", "speed", "spacing", "jitter", "direction_range", "luminance", "dim_luminance"});
  const Motion motion{positive(read_speed, dots["speed"]), read_distance(dots["spacing"]),
                      read_distance(dots["jitter"]), read_angle(dots["direction_range"])};
  if (motion.direction_range.value < 0 || motion.direction_range.value >= 90) {
    dots["direction_range"].refuse("some dots would not move from left to right",
                                   "Give half the full range, from 0 deg to below 90 deg");
  }
  return motion;
}

}  // namespace limen::dots
