#pragma once

#include "analysis/tracking/summaries.h"
#include "app/data/dot_data.h"
#include "app/data/selection.h"

namespace limen {

struct DotSummary {
  struct Condition {
    /// As in the data's columns. There is no deviation where its levels are pooled.
    Values values;
    int trials = 0;
    /// Of one observer, with Wilson's interval, or the mean of several, with a t interval.
    Estimate accuracy;
    std::optional<double> rt;
  };
  struct Threshold {
    std::string observer;
    Values values;
    int trials = 0;
    tracking::Threshold found;
  };

  std::vector<Condition> conditions;
  /// Over dim and bright targets together, where there are dim dots.
  std::vector<Condition> all_targets;
  std::vector<std::pair<std::string, std::vector<Condition>>> observers;
  std::vector<Threshold> thresholds;
  Timing timing;
};

DotSummary summarise(const DotData& data);

}  // namespace limen
