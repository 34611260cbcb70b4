#include "analysis/statistics/across.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/group.h"
#include "analysis/statistics/quantile.h"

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

Estimate sd_across(std::span<const Mean> observers) {
  if (observers.size() == 1) {
    const Interval interval = sd_interval(observers.front());
    return {observers.front().sd(), interval.low, interval.high};
  }
  std::vector<Mean> sds(observers.size());
  for (std::size_t index = 0; index < sds.size(); ++index) sds[index].add(observers[index].sd());
  const Estimate mean = mean_across(sds);
  return {mean.median, std::max(0.0, mean.low), mean.high};
}

Estimate median_across(std::span<const std::vector<double>> observers) {
  if (observers.size() == 1) {
    const std::vector<double>& values = observers.front();
    // The number of values below the true median is binomial.
    const double reach = values.size() < 6
                             ? 0
                             : 0.5 / static_cast<double>(values.size()) +
                                   0.98 / std::sqrt(static_cast<double>(values.size()));
    return {quantile(values, 0.5), quantile(values, 0.5 - reach), quantile(values, 0.5 + reach)};
  }
  std::vector<Mean> medians(observers.size());
  for (std::size_t index = 0; index < medians.size(); ++index)
    medians[index].add(quantile(observers[index], 0.5));
  return mean_across(medians);
}

}  // namespace limen
