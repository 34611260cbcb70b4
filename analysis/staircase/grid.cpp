#include "analysis/staircase/grid.h"

#include <algorithm>
#include <cmath>

namespace limen {

Axis Axis::fixed(double value) { return {{value}, {1}}; }

Axis Axis::linear(double from, double to, int count) {
  Axis axis{.prior = std::vector<double>(count, 1)};
  const double step = (to - from) / (count - 1);
  for (int index = 0; index < count; ++index) axis.values.push_back(from + index * step);
  axis.values.back() = to;
  return axis;
}

Axis Axis::logarithmic(double from, double to, int count) {
  Axis axis = linear(std::log(from), std::log(to), count);
  for (double& value : axis.values) value = std::exp(value);
  axis.values.front() = from;
  axis.values.back() = to;
  return axis;
}

void Axis::set_normal_prior(double mean, double sd) {
  std::ranges::transform(values, prior.begin(),
                         [=](double x) { return std::exp(-std::pow((x - mean) / sd, 2) / 2); });
}

void Axis::set_beta_prior(double alpha, double beta) {
  std::ranges::transform(values, prior.begin(), [=](double x) {
    return x < 0 || x > 1 ? 0 : std::pow(x, alpha - 1) * std::pow(1 - x, beta - 1);
  });
}

double Grid::entries() const {
  const auto size = [](const auto& values) { return static_cast<double>(values.size()); };
  return size(levels) * size(location.values) * size(spread.values) *
         (guess ? size(guess->values) : 1) * size(lapse.values);
}

}  // namespace limen
