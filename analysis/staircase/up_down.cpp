#include "analysis/staircase/up_down.h"

#include <algorithm>
#include <boost/math/tools/roots.hpp>
#include <cmath>

#include "analysis/statistics/mean.h"

namespace limen {

// Feller's formula for one run coming before another.
double UpDownRule::chance_of_falling(double p) const {
  const double ones = std::pow(p, down - 1);
  const double zeros = std::pow(1 - p, up - 1);
  return ones * (1 - zeros * (1 - p)) / (ones + zeros - ones * zeros);
}

double UpDownRule::target() const {
  const auto drift = [&](double p) { return chance_of_falling(p) - up_factor / (1 + up_factor); };
  return boost::math::tools::bisect(drift, 0.0, 1.0, boost::math::tools::eps_tolerance<double>(40))
      .first;
}

double UpDownRule::asked(double level) const {
  return std::clamp(grain > 0 ? grain * std::round(level / grain) : level, lowest, highest);
}

double UpDown::next_level() const { return rule_.asked(level_); }

void UpDown::update(double level, bool response) {
  // Rounding is not carried forward, or it would bias unequal steps.
  if (level != next_level()) level_ = std::clamp(level, rule_.lowest, rule_.highest);
  run_ = response ? std::max(run_, 0) + 1 : std::min(run_, 0) - 1;
  if (run_ < rule_.down && -run_ < rule_.up) return;
  run_ = 0;
  const int direction = response ? -1 : 1;
  if (direction == -direction_) reversals_.push_back(level);
  direction_ = direction;
  const double step =
      rule_.steps[std::ranges::upper_bound(rule_.changes, reversals()) - rule_.changes.begin()];
  const double wanted = level_ + (response ? -step : step * rule_.up_factor);
  // So that 0.3 − 0.1 is 0.2 in the data, and a level that recurs is the same number.
  const double digits = std::pow(10, 10 - std::ceil(std::log10(rule_.highest - rule_.lowest)));
  level_ = std::clamp(std::round(wanted * digits) / digits + 0.0, rule_.lowest, rule_.highest);
  blocked_ = wanted < rule_.lowest || wanted > rule_.highest ? blocked_ + 1 : 0;
}

std::vector<ParameterEstimate> UpDown::estimates() const {
  const int settled = reversals() - (rule_.changes.empty() ? 0 : rule_.changes.back());
  if (settled < 2) return {};
  Mean mean;
  std::for_each(reversals_.end() - (settled - settled % 2), reversals_.end(),
                [&](double level) { mean.add(level); });
  return {{"threshold", mean.value().value(), mean.sd()}};
}

std::vector<std::string> UpDown::edges() const {
  if (blocked_ < 3) return {};
  return {std::string("the level is stuck at its ") + (direction_ > 0 ? "upper" : "lower") +
          " limit"};
}

}  // namespace limen
