#include "analysis/category/prediction.h"

#include <cmath>
#include <numbers>
#include <numeric>

#include "analysis/category/likelihood.h"

namespace limen {
namespace {

/// Averaged over a category's orientations, on a trial that has nothing to repeat.
std::vector<double> mean_chances(const CategoryModel& model, const CategoryDesign& design,
                                 const CategoryParameters& parameters, int condition,
                                 Category category) {
  constexpr double step = 0.01;
  constexpr int steps = 600;
  std::vector<CategoryTrial> trials;
  std::vector<double> masses;
  for (int index = -steps; index <= steps; ++index) {
    const double z = index * step;
    for (int response = 0; response < design.responses; ++response) {
      trials.push_back({condition, category.mean + z * category.sd, response});
      masses.push_back(step * std::exp(-z * z / 2) / std::sqrt(2 * std::numbers::pi));
    }
  }
  std::vector<float> chances(trials.size());
  CategoryLikelihood(model, design, trials).chances(parameters, chances);
  std::vector<double> means(design.responses);
  for (std::size_t index = 0; index < trials.size(); ++index)
    means[trials[index].response] += masses[index] * chances[index];
  return means;
}

}  // namespace

std::vector<ExpectedResponses> expected_responses(const CategoryModel& model,
                                                  const CategoryDesign& design,
                                                  const CategoryParameters& parameters,
                                                  const std::array<Category, 2>& categories,
                                                  const std::vector<double>& weights) {
  std::vector<ExpectedResponses> expected;
  std::vector<double> overall(design.responses);
  for (int condition = 0; condition < design.conditions; ++condition) {
    // A repeated response is right half the time.
    ExpectedResponses own{std::vector<double>(design.responses), parameters.lapse_repeat / 2};
    for (int category = 0; category < 2; ++category) {
      const std::vector<double> chances =
          mean_chances(model, design, parameters, condition, categories[category]);
      for (int response = 0; response < design.responses; ++response) {
        own.responses[response] += chances[response] / 2;
        overall[response] += weights[condition] * chances[response];
        if (2 * response / design.responses == category) own.accuracy += chances[response] / 2;
      }
    }
    expected.push_back(own);
  }
  // What gets repeated is distributed as all the other responses are.
  const double total = std::reduce(overall.begin(), overall.end());
  for (ExpectedResponses& own : expected) {
    for (int response = 0; response < design.responses; ++response)
      own.responses[response] += parameters.lapse_repeat * overall[response] / total;
  }
  return expected;
}

std::vector<double> boundaries_at(const CategoryModel& model, const CategoryDesign& design,
                                  const CategoryParameters& parameters, double sigma) {
  const double narrow = sigma * sigma + std::pow(design.category_sds[0], 2);
  const double wide = sigma * sigma + std::pow(design.category_sds[1], 2);
  std::vector<double> boundaries = parameters.k;
  for (std::size_t index = 0; index < boundaries.size(); ++index) {
    double& boundary = boundaries[index];
    if (model.kind == CategoryModel::Kind::bayes) {
      boundary = std::sqrt(
          std::max(0.0, (std::log(wide / narrow) - 2 * boundary) / (1 / narrow - 1 / wide)));
    } else if (model.power > 0) {
      boundary = std::max(0.0, boundary + parameters.m[index] * std::pow(sigma, model.power));
    }
  }
  return boundaries;
}

}  // namespace limen
