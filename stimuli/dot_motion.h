#pragma once

#include <cmath>
#include <cstdint>

#include "stimuli/hash.h"
#include "stimuli/scene.h"

namespace limen {

/// Where a field's dots are on one frame. A dot that reaches the rim comes back at the other end
/// of its chord, which keeps the density even and the count constant.
class DotMotion {
 public:
  DotMotion(const DotField& field, Frames frame, Hertz refresh)
      : field_(field),
        frame_((frame + field.age).value),
        signal_dots_(std::lround(field.coherence * field.count)),
        radius_(0.5 * field.diameter),
        step_(radius_.value > 0 ? field.speed.value / refresh.value / radius_.value : 0),
        signal_{std::cos(radians_from(field.direction)), std::sin(radians_from(field.direction))} {}

  /// From the field's centre.
  [[nodiscard]] Offset offset_of(int dot) const {
    const std::uint64_t key = hashed(hashed(field_.seed, 0), dot);
    const bool signal = dot < signal_dots_;
    const bool jumps = !signal && field_.others == DotField::Others::random_position;
    const std::uint32_t lifetime = jumps ? 1 : field_.lifetime.value;
    std::uint32_t life = 0;
    std::uint32_t age = frame_;
    if (lifetime > 0) {
      // Steps of the golden ratio spread any run of dots evenly over the ages.
      const std::uint64_t stagger = static_cast<std::uint32_t>(dot * 0x9E3779B9U);
      age += static_cast<std::uint32_t>(stagger * lifetime >> 32U);
      life = age / lifetime;
      age %= lifetime;
    }
    const Vector forward = signal || jumps ? signal_ : unit(within_circle(hashed(key, 0)));
    const Vector start = within_circle(hashed(key, life + 1));
    const double chord = 2 * std::sqrt(1 - start.y * start.y);
    const double travelled = start.x + step_ * age;
    const double along = travelled - chord * std::floor(travelled / chord + 0.5);
    return {(along * forward.x - start.y * forward.y) * radius_,
            (along * forward.y + start.y * forward.x) * radius_};
  }

 private:
  struct Vector {
    double x, y;
  };

  /// Even over the unit disc, and never at its centre.
  static Vector within_circle(std::uint64_t bits) {
    const auto coordinate = [](std::uint64_t half) {
      return (static_cast<std::int32_t>(half) + 0.5) * 0x1p-31;
    };
    for (;; bits = hashed(bits, 0)) {
      const Vector point{coordinate(bits), coordinate(bits >> 32U)};
      if (point.x * point.x + point.y * point.y < 1) return point;
    }
  }

  static Vector unit(Vector vector) {
    const double scale = 1 / std::sqrt(vector.x * vector.x + vector.y * vector.y);
    return {vector.x * scale, vector.y * scale};
  }

  DotField field_;
  std::uint32_t frame_;
  long signal_dots_;
  Degrees radius_;
  /// In radii a frame.
  double step_;
  Vector signal_;
};

}  // namespace limen
