#pragma once

#include <array>
#include <vector>

#include "analysis/category/model.h"

namespace limen {

/// A normal distribution of orientations.
struct Category {
  double mean = 0, sd = 0;
};

struct ExpectedResponses {
  /// The chance of each response, and of choosing the right category.
  std::vector<double> responses;
  double accuracy = 0;
};

/// For each condition, in the long run of trials that come from either category alike and from the
/// conditions in these proportions.
std::vector<ExpectedResponses> expected_responses(const CategoryModel& model,
                                                  const CategoryDesign& design,
                                                  const CategoryParameters& parameters,
                                                  const std::array<Category, 2>& categories,
                                                  const std::vector<double>& weights);

/// The values of |x| that part one response from the next, at this much noise. A `by_condition`
/// model's do not depend on it, and are one for each condition.
std::vector<double> boundaries_at(const CategoryModel& model, const CategoryDesign& design,
                                  const CategoryParameters& parameters, double sigma);

}  // namespace limen
