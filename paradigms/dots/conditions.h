#pragma once

#include <array>
#include <optional>

#include "analysis/tracking/condition.h"
#include "paradigms/input/setting.h"
#include "paradigms/trial.h"

namespace limen::dots {

/// At 180 degrees the two senses are one.
inline constexpr double greatest_deviation = 179;

/// One cell of a block's design.
struct Case {
  tracking::Condition condition;
  /// None where a staircase sets it.
  std::optional<double> deviation;
  /// Whether the block has these factors at all.
  bool has_noisy_items = false, has_distractors = false;
  /// Its share of an interleaved block, relative to the others.
  int weight = 1;

  /// As in the data's columns.
  [[nodiscard]] Values values() const;
  /// Such as "N=6 D=1 38°".
  [[nodiscard]] std::string name() const;
};

/// What one kind of block crosses.
struct Conditions {
  std::vector<Case> cases;
  /// The deviations that can occur or, for an up-down rule, some from end to end. They rise.
  std::vector<double> levels;
  bool blocked = false, feedback = false;

  /// The case of a trial with these values, if there is one.
  [[nodiscard]] const Case* find(const Values& trial) const;
};

/// The columns that a case fixes, in order.
inline constexpr std::array<std::string_view, 6> condition_columns{
    "set_size", "deviating", "deviation", "noisy_items", "target_noisy", "distractor_deviation"};

/// Of a block, or of its practice, apart from `deviation`.
Names condition_keys(bool in_practice);
Conditions read_conditions(const Setting& protocol, const Setting& block,
                           const tracking::Layout& layout);
/// Interleaved, with feedback. What it leaves out is the block's.
Conditions read_practice(const Setting& block, const tracking::Layout& layout);

double read_deviation(const Setting& setting);

}  // namespace limen::dots
