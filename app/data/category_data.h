#pragma once

#include "analysis/category/trials.h"
#include "app/data/selection.h"

namespace limen {

/// What the user says of the data, beyond what it says itself.
struct CategoryReading {
  std::vector<std::string> observers, conditions;
  /// By default, wherever the trials have confidence.
  std::optional<bool> with_confidence;
  std::optional<int> confidence_levels;
  std::vector<double> category_sds;
  bool drop_missing = false, pool = false;
};

struct CategoryData {
  struct Observer {
    std::string id;
    CategoryDesign design;
    std::vector<CategoryTrial> trials;
  };

  std::vector<Observer> observers;
  /// In the order of `sigma`.
  std::vector<Value> conditions;
  bool with_confidence = false;
  /// What was left out, and what will make a fit weak.
  std::vector<std::string> notes, warnings;
};

/// Refuses, by line and column, any trial that the category models cannot take.
CategoryData category_data(const Responses& responses, const Selection& selection,
                           const CategoryReading& reading);

}  // namespace limen
