#include "analysis/statistics/across.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/group.h"

namespace limen {

Estimate share_across(std::span<const Count> observers) {
  Mean shares;
  int trials = 0;
  for (const Count& count : observers) {
    trials += count.trials;
    shares.add(1.0 * count.yes / count.trials);
  }
  const double mean = shares.value().value();
  Interval range = wilson_interval(static_cast<int>(std::lround(mean * trials)), trials);
  // Observers who happen to score alike leave no less doubt than their trials do.
  if (observers.size() > 1) {
    const Interval across = t_interval(shares);
    range = {std::min(range.low, across.low), std::max(range.high, across.high)};
  }
  return {mean, std::clamp(range.low, 0.0, mean), std::clamp(range.high, mean, 1.0)};
}

Estimate mean_across(std::span<const Mean> observers) {
  Mean means;
  for (const Mean& own : observers) means.add(own.value());
  const Mean& spread = observers.size() == 1 ? observers.front() : means;
  const double mean = means.value().value();
  const Interval range = spread.count() > 1 ? t_interval(spread) : Interval{mean, mean};
  return {mean, range.low, range.high};
}

Estimate band_of(std::span<const double> draws) {
  Mean mean;
  for (const double draw : draws) mean.add(draw);
  const double middle = mean.value().value();
  return {middle, middle - 1.96 * mean.sd(), middle + 1.96 * mean.sd()};
}

}  // namespace limen
