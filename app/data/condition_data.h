#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/mean.h"
#include "app/data/selection.h"
#include "app/data/trial_tables.h"

namespace limen {

struct ConditionReading {
  /// Columns, where the protocol's are not wanted. "none" stands for no column.
  std::vector<std::string> by, of;
  /// ROLE=NAME, and COLUMN=VALUE.
  std::vector<std::string> columns, where;
  std::optional<std::string> block;
};

/// Any experiment's trials, gathered by condition and observer.
struct ConditionData {
  struct Cell {
    int trials = 0, unanswered = 0, early = 0;
    Count correct;
    Mean chance;
    /// Of the answers that were not wrong, in order of length.
    std::vector<double> times;
    /// One for each of `of`.
    std::vector<Mean> measures;
  };
  struct Condition {
    /// One for each of `by`, as written.
    std::vector<std::string> levels;
    std::map<std::string, Cell> observers;

    [[nodiscard]] int trials() const;
  };
  struct Column {
    std::string name;
    /// With its unit, and for a measure its SD's too.
    std::string label, sd_label;
  };

  std::vector<Column> by, of;
  std::vector<Condition> conditions;
  /// In the order of their first rows.
  std::vector<std::string> observers;
  std::string kind, block;
  bool has_staircases = false;
  Timing timing;
  std::vector<std::string> notes;
};

ConditionData read_condition_data(const TrialTables& data, const ConditionReading& reading);

}  // namespace limen
