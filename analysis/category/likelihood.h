#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "analysis/category/model.h"

namespace limen {

/// A model's rule and its lapses, on one set of trials. Fitting, simulating and predicting all go
/// through this. It has working memory, so each thread needs its own.
class CategoryLikelihood {
 public:
  CategoryLikelihood(const CategoryModel& model, const CategoryDesign& design,
                     const std::vector<CategoryTrial>& trials);
  ~CategoryLikelihood();

  /// Adds the derivatives to `gradient`, if there is one.
  double log_likelihood(const CategoryParameters& parameters,
                        CategoryParameters* gradient = nullptr);
  /// The probability of each trial's response.
  void chances(const CategoryParameters& parameters, std::span<float> chances);

 private:
  int responses_;
  Batches trials_;
  std::unique_ptr<Rule> rule_;
  std::vector<float> chances_, reciprocals_;
};

/// The probability of each response to one stimulus. With no previous response there is nothing to
/// repeat, and they sum to 1 − lapse_repeat.
std::vector<double> response_chances(const CategoryModel& model, const CategoryDesign& design,
                                     const CategoryParameters& parameters, int condition,
                                     double orientation, std::optional<int> previous);

}  // namespace limen
