#pragma once

#include <string>
#include <string_view>

#include "analysis/staircase/track.h"
#include "paradigms/input/setting.h"

namespace limen {

/// How a staircase's levels stand for the setting that they drive.
struct LevelScale {
  std::string_view name;
  double (*value_of)(double level);
  double (*level_of)(double value);
};

/// A staircase as a protocol, or a file of its own, defines it.
struct Staircase {
  /// As written, and as it runs: without the levels that the rig cannot show.
  TrackPlan written, plan;
  const LevelScale* scale = nullptr;
  /// The path of the setting that it drives. Empty for the paradigm's own level, such as contrast.
  std::string sets;
  std::optional<std::string> unit;

  [[nodiscard]] double value_of(double level) const { return scale->value_of(level); }
  /// Every level that it can ask for or, for an up-down rule, those that all the others are sums
  /// of.
  [[nodiscard]] std::vector<double> levels() const;
};

/// Reads a staircase that no protocol is around, so that its scale is optional.
Staircase read_lone_staircase(const Setting& staircase);
Staircase read_staircase(const Setting& staircase, double ceiling);

/// Such as "up-down, 2 down 1 up (70.7%); stops at 8 reversals".
std::string describe(const TrackPlan& plan);

}  // namespace limen
