#include "analysis/category/boundary_model.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "analysis/psychometric/function.h"

namespace limen {

std::vector<double> BoundaryModel::response_probabilities(const BoundaryParameters& parameters,
                                                          std::size_t condition,
                                                          double orientation) const {
  const double sigma = parameters.sigma[condition] +
                       parameters.psi * std::abs(std::sin(std::numbers::pi * orientation / 90));
  const std::span<const double> all_k = parameters.k;
  const std::span<const double> k = by_condition ? all_k.subspan(condition, 1) : all_k;
  std::vector<double> probabilities;
  double below = 0;
  for (std::size_t r = 0; r < k.size(); ++r) {
    const double shift = power == 0 ? 0 : parameters.m[r] * std::pow(sigma, power);
    const double boundary = std::max(0.0, k[r] + shift);
    const double within = normal_cdf((boundary - orientation) / sigma) -
                          normal_cdf((-boundary - orientation) / sigma);
    probabilities.push_back(within - below);
    below = within;
  }
  probabilities.push_back(1 - below);
  return probabilities;
}

std::span<const BoundaryModel> boundary_models() {
  static const std::vector<double> sigma{3, 7, 13};
  constexpr double psi = 5;
  static const std::array models{
      BoundaryModel{"fixed", 0, false, {sigma, psi, {0.5, 2.5, 4, 7, 8.5, 11, 15.5}}},
      BoundaryModel{
          "linear",
          1,
          false,
          {sigma, psi, {1, 2.5, 3.5, 4, 4.5, 5, 6.5}, {-0.15, -0.05, 0.1, 0.45, 0.8, 1.25, 1.8}}},
      BoundaryModel{
          "quadratic",
          2,
          false,
          {sigma, psi, {1, 3, 4, 5.5, 6, 7, 9}, {-0.03, -0.02, 0, 0.025, 0.09, 0.14, 0.17}}},
      BoundaryModel{"free", 0, true, {sigma, psi, {6, 8, 13}}},
  };
  return models;
}

}  // namespace limen
