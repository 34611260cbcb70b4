#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/statistics/group.h"
#include "paradigms/trial.h"

namespace limen {

/// Of one measure, across the observers who have it in every condition.
struct ConditionTests {
  struct Pair {
    Value first, second;
    TTest test;
  };
  std::string measure;
  int observers = 0;
  Anova anova;
  std::vector<Pair> pairs;
};

/// Each observer has a value for each condition, in order, or else fewer, and is then noted as left
/// out.
std::optional<ConditionTests> test_conditions(const std::string& measure,
                                              const std::vector<Value>& conditions,
                                              std::vector<std::vector<double>> observers,
                                              std::vector<std::string>& notes);

}  // namespace limen
