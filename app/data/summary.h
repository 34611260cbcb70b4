#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/mean.h"
#include "app/data/responses.h"

namespace limen {

struct Selection {
  /// By default "test" or, where all blocks but practice have one name, that one.
  std::optional<std::string> block;
  std::optional<double> contrast;
};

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
  /// Of the trials in `conditions`.
  int on_time = 0, late = 0, unverified = 0;
  std::vector<std::string> notes;
};

Summary summarise(const Responses& responses, const Selection& selection);

}  // namespace limen
