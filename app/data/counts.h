#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

#include "analysis/psychometric/likelihood.h"
#include "analysis/statistics/across.h"
#include "app/data/trial_tables.h"

namespace limen {

struct CountReading {
  /// ROLE=NAME, and COLUMN=VALUE.
  std::vector<std::string> columns, where;
  std::vector<std::string> by;
  bool drop_missing = false;
  /// By default, all but practice.
  std::optional<std::string> block;
};

/// What the levels of one of limen's staircases stand for. Empty where that is not known.
struct LevelAxis {
  std::string setting;
  double (*value_of)(double level) = nullptr;

  [[nodiscard]] bool is_logarithmic() const { return value_of != nullptr && value_of(0) != 0; }
  /// The levels themselves, where it is not known what they stand for.
  [[nodiscard]] Estimate values_of(const Estimate& levels) const {
    if (value_of == nullptr) return levels;
    const auto [low, high] = std::minmax({value_of(levels.low), value_of(levels.high)});
    return {value_of(levels.median), low, high};
  }
  bool operator==(const LevelAxis&) const = default;
};

/// Data for psychometric functions.
struct CountData {
  /// In the order of their first rows or, from a custom protocol, of their labels. Without groups,
  /// the one name is "all".
  std::vector<std::string> names;
  /// The columns that set groups apart, and each group's values in them.
  std::vector<std::string> by;
  std::vector<std::vector<std::string>> labels;
  std::vector<Counts> groups;
  std::vector<LevelAxis> axes;
  /// Whether all groups are known to have their levels on one scale.
  bool one_scale = true;
  std::string level_name, response_name;
  /// Where the first level below 0 is, which a function of ratios could not take.
  std::optional<std::pair<std::string, int>> negative;

  /// What limen's own data says of the curve.
  const PsychometricFunction* function = nullptr;
  std::optional<double> guess;
  /// What the protocol says in place of --guess.
  std::optional<std::string> guess_option;
  std::optional<Interval> lapse_range;
  std::vector<std::string> notes;
};

/// From one CSV file of counts or trials, or from observer files and their exports. Each row of
/// counts is a block, and trials at one level make one.
CountData read_counts(const TrialTables& data, CountReading reading);

}  // namespace limen
