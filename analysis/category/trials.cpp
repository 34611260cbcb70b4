#include "analysis/category/trials.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace limen {

double obliqueness_of(double orientation) {
  return std::abs(std::sin(std::numbers::pi * orientation / 90));
}

Batches::Batches(const std::vector<CategoryTrial>& trials) : places(trials.size()) {
  const auto kind = [&](std::size_t index) {
    return std::pair{trials[index].condition, trials[index].response};
  };
  std::vector<std::size_t> order(trials.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, kind);
  for (auto next = order.begin(); next != order.end();) {
    const auto shared = kind(*next);
    const std::size_t first = tilt.size();
    for (; next != order.end() && kind(*next) == shared && tilt.size() - first < most_trials;
         ++next) {
      const CategoryTrial& trial = trials[*next];
      places[*next] = tilt.size();
      tilt.push_back(static_cast<float>(std::abs(trial.orientation)));
      obliqueness.push_back(static_cast<float>(obliqueness_of(trial.orientation)));
      repeats.push_back(trial.repeats ? 1 : 0);
      present.push_back(1);
    }
    const std::size_t end = (tilt.size() + padding - 1) / padding * padding;
    for (std::vector<float>* array : {&tilt, &obliqueness, &repeats, &present}) array->resize(end);
    batches.push_back({shared.first, shared.second, first, end - first});
  }
}

}  // namespace limen
