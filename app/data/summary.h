#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/mean.h"
#include "app/data/condition_tests.h"
#include "app/data/selection.h"

namespace limen {

struct Summary {
  struct Condition {
    Value cue;
    int trials = 0;
    Mean accuracy, confidence, rt;
  };

  /// One observer at one contrast.
  struct Observer {
    std::string id;
    std::optional<double> contrast;
    /// False for all but the contrast at which the observer has the most trials.
    bool in_group = true;
    /// Means over trials.
    std::vector<Condition> conditions;
  };

  std::string kind, block;
  /// Means over observers, each weighted equally.
  std::vector<Condition> conditions;
  std::vector<Observer> observers;
  std::vector<ConditionTests> tests;
  /// Of the trials in `conditions`.
  Timing timing;
  std::vector<std::string> notes;
};

inline constexpr std::array measures{std::pair{"accuracy", &Summary::Condition::accuracy},
                                     std::pair{"confidence", &Summary::Condition::confidence},
                                     std::pair{"rt", &Summary::Condition::rt}};

Summary summarise(const Responses& responses, const Selection& selection);

}  // namespace limen
