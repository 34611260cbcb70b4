#pragma once

#include <initializer_list>
#include <string_view>

#include "paradigms/input/setting.h"
#include "stimuli/gamma.h"
#include "stimuli/units.h"

namespace limen {

struct Unit {
  std::string_view name;
  /// In the unit that the value is returned in.
  double size;
};

/// Reads a number and its unit, which must be one of `units`. The first is the one suggested.
double read_quantity(const Setting& setting, std::initializer_list<Unit> units);

Degrees read_degrees(const Setting& setting);
Angle read_angle(const Setting& setting);
Centimetres read_length(const Setting& setting);
CyclesPerDegree read_spatial_frequency(const Setting& setting);
DegreesPerSecond read_speed(const Setting& setting);
Hertz read_hertz(const Setting& setting);
Seconds read_seconds(const Setting& setting);
Luminance read_luminance(const Setting& setting);
/// A luminance, `black`, `white`, or a percentage of the way between them. Gives the nearest that
/// the display makes without dithering.
Luminance read_gray(const Setting& setting, const GammaCurve& gamma);
/// A fraction or a percentage.
double read_fraction(const Setting& setting);

/// A chance that lies between these asymptotes.
double read_reachable_chance(const Setting& setting, double guess, double lapse);

/// What follows a setting's number.
std::string unit_in(const Setting& setting);

void require_positive(const Setting& setting, double value);
void require_between(const Setting& setting, double value, double least, double most,
                     std::string_view unit);

/// Reads with `read`, and refuses zero and less.
template <class Unit>
Quantity<Unit> positive(Quantity<Unit> (*read)(const Setting&), const Setting& setting) {
  const Quantity<Unit> quantity = read(setting);
  require_positive(setting, quantity.value);
  return quantity;
}

}  // namespace limen
