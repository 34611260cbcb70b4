#pragma once

#include <chrono>
#include <compare>
#include <numbers>

namespace limen {

/// A number that mixes only with others of its unit.
template <class Unit, class Number = double>
struct Quantity {
  Number value{};

  auto operator<=>(const Quantity&) const = default;
  friend Quantity operator+(Quantity a, Quantity b) { return {a.value + b.value}; }
  friend Quantity operator-(Quantity a, Quantity b) { return {a.value - b.value}; }
  friend Quantity operator*(Number factor, Quantity a) { return {factor * a.value}; }
};

using Degrees = Quantity<struct VisualAngleUnit>;
/// A direction, orientation or phase in degrees, counterclockwise from rightward.
using Angle = Quantity<struct AngleUnit>;
using Centimetres = Quantity<struct CentimetreUnit>;
using CyclesPerDegree = Quantity<struct SpatialFrequencyUnit>;
using DegreesPerSecond = Quantity<struct SpeedUnit>;
using Hertz = Quantity<struct HertzUnit>;
using Frames = Quantity<struct FrameUnit, int>;
/// In cd/m².
using Luminance = Quantity<struct LuminanceUnit>;
/// Peak deviation from the background, as a fraction of the background.
using Contrast = Quantity<struct ContrastUnit>;
using Seconds = std::chrono::duration<double>;

inline constexpr double radians_per_degree = std::numbers::pi / 180;

inline double radians_from(Angle angle) { return angle.value * radians_per_degree; }
inline Seconds seconds_from(Frames frames, Hertz refresh) {
  return Seconds{frames.value / refresh.value};
}

}  // namespace limen
