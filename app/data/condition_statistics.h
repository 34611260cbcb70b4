#pragma once

#include <functional>
#include <span>

#include "analysis/statistics/across.h"
#include "app/data/condition_data.h"
#include "app/data/condition_tests.h"

namespace limen {

/// One way to sum up a condition, such as its accuracy.
struct Statistic {
  using Cells = std::span<const ConditionData::Cell* const>;
  /// For scripts, and for people.
  std::string name, label;
  /// Of some observers' cells: their mean and its 95% interval, if any of them has a value.
  std::function<std::optional<Estimate>(Cells)> estimate;

  [[nodiscard]] std::optional<Estimate> of(const ConditionData::Condition& condition) const;
  [[nodiscard]] std::optional<Estimate> of(const ConditionData::Condition& condition,
                                           const std::string& observer) const;
};

/// Those that say something of these data.
std::vector<Statistic> statistics_for(const ConditionData& data);
/// Of the main effect of each column of the conditions, within observers.
std::vector<ConditionTests> tests_of(const ConditionData& data, std::vector<std::string>& notes);

}  // namespace limen
