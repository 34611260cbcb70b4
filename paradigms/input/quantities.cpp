#include "paradigms/input/quantities.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>

namespace limen {

double read_quantity(const Setting& setting, std::initializer_list<Unit> units) {
  const std::string text =
      trimmed(boost::algorithm::replace_all_copy(setting.text(), "\u00A0", " "));
  const char* start = text.data() + (text.starts_with('+') ? 1 : 0);
  double ignored = 0;
  const char* stop = std::from_chars(start, text.data() + text.size(), ignored).ptr;
  const std::optional<double> number = number_from({text.data(), stop});
  const std::string unit = lower_case(trimmed(stop));
  const std::string_view usual = units.begin()->name;
  if (!number) {
    setting.refuse(fmt::format("'{}' does not start with a number", text),
                   trimmed(fmt::format("Write one such as 0.5 {}", usual)));
  }
  for (const Unit& known : units) {
    if (unit == lower_case(known.name)) return *number * known.size;
  }
  if (unit.empty()) {
    setting.refuse(fmt::format("'{}' has no unit", text), fmt::format("Write {} {}", text, usual));
  }
  if (unit.starts_with(',')) {
    setting.refuse(fmt::format("'{}' has a comma", text), "Write decimals with a point");
  }
  Names names;
  for (const Unit& known : units) names.push_back(known.name.empty() ? "no unit" : known.name);
  setting.refuse(fmt::format("'{}' is not a unit for this setting", trimmed(stop)),
                 fmt::format("Use one of: {}", fmt::join(names, ", ")));
}

Degrees read_degrees(const Setting& setting) {
  return {read_quantity(setting, {{"deg", 1}, {"°", 1}, {"degrees", 1}, {"arcmin", 1.0 / 60}})};
}

Angle read_angle(const Setting& setting) {
  return {read_quantity(setting, {{"deg", 1}, {"°", 1}, {"degrees", 1}})};
}

Centimetres read_length(const Setting& setting) {
  return {read_quantity(setting, {{"cm", 1}, {"mm", 0.1}, {"m", 100}})};
}

CyclesPerDegree read_spatial_frequency(const Setting& setting) {
  return {read_quantity(setting, {{"cycles/deg", 1}, {"c/deg", 1}, {"cpd", 1}})};
}

DegreesPerSecond read_speed(const Setting& setting) {
  return {read_quantity(setting, {{"deg/s", 1}, {"°/s", 1}, {"deg/sec", 1}})};
}

Hertz read_hertz(const Setting& setting) {
  return {read_quantity(setting, {{"Hz", 1}, {"cycles/s", 1}})};
}

Seconds read_seconds(const Setting& setting) {
  constexpr Seconds longest = std::chrono::hours{1};
  const Seconds duration{read_quantity(setting, {{"ms", 0.001}, {"s", 1}, {"min", 60}})};
  if (duration.count() < 0 || duration > longest) {
    setting.refuse(setting.text() + " is out of range", "Give a duration from 0 ms to 60 min");
  }
  return duration;
}

Luminance read_luminance(const Setting& setting) {
  const Luminance luminance{read_quantity(setting, {{"cd/m2", 1}, {"cd/m²", 1}, {"cd/m^2", 1}})};
  if (luminance.value < 0) setting.refuse("a luminance cannot be negative", "Give 0 cd/m2 or more");
  return luminance;
}

Luminance read_gray(const Setting& setting, const GammaCurve& gamma) {
  const std::string word = setting.word();
  if (word == "black") return gamma.black();
  if (word == "white") return gamma.white();
  const Luminance wanted =
      word.ends_with('%') ? gamma.black() + read_fraction(setting) * (gamma.white() - gamma.black())
                          : read_luminance(setting);
  constexpr Luminance rounding{1e-9};
  if (wanted < gamma.black() - rounding || wanted > gamma.white() + rounding) {
    setting.refuse(fmt::format("the display cannot make {}", setting.text()),
                   fmt::format("Give a luminance from {:g} to {:g} cd/m2", gamma.black().value,
                               gamma.white().value));
  }
  return gamma.nearest(wanted);
}

double read_fraction(const Setting& setting) {
  // Dividing makes 35% the very same double as 0.35.
  const double number = read_quantity(setting, {{"", 1}, {"%", 1}});
  return setting.word().ends_with('%') ? number / 100 : number;
}

double read_reachable_chance(const Setting& setting, double guess, double lapse) {
  const double chance = read_fraction(setting);
  if (chance <= guess || chance >= 1 - lapse) {
    setting.refuse(
        fmt::format("the curve never reaches {:g}%", 100 * chance),
        fmt::format("Give a percentage between {:g}% and {:g}%", 100 * guess, 100 * (1 - lapse)));
  }
  return chance;
}

std::string unit_in(const Setting& setting) {
  const std::string text = trimmed(setting.text());
  double ignored = 0;
  return trimmed(std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0),
                                 text.data() + text.size(), ignored)
                     .ptr);
}

void require_between(const Setting& setting, double value, double least, double most,
                     std::string_view unit) {
  if (value < least || value > most) {
    setting.refuse(setting.text() + " is out of range",
                   trimmed(fmt::format("Give a value from {} to {} {}", least, most, unit)));
  }
}

void require_positive(const Setting& setting, double value) {
  if (value <= 0) setting.refuse(setting.text() + " is not above zero", "Give a positive value");
}

}  // namespace limen
