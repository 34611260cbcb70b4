#include "analysis/psychometric/likelihood.h"

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/statistics/quantile.h"

namespace limen {
namespace {

// lgamma writes to a global, and fits run on many threads.
double log_gamma(double x) {
  int sign = 0;
  return lgamma_r(x, &sign);
}

/// Of the product first · (first + step) · ..., with `count` factors.
double log_rising(double first, double step, int count) {
  if (count == 0) return 0;
  if (count == 1 || step * count < 1e-7 * first)
    return count * std::log(first + step * (count - 1) / 2);
  if (count > 12)
    return count * std::log(step) + log_gamma(first / step + count) - log_gamma(first / step);
  double product = 1;
  for (int index = 0; index < count; ++index) product *= first + index * step;
  return std::log(product);
}

std::vector<double> levels_in(std::span<const Counts> groups,
                              const PsychometricFunction& function) {
  std::set<double> levels;
  for (const Counts& counts : groups) {
    for (const Count& count : counts)
      levels.insert(function.by_ratio ? std::log(count.level) : count.level);
  }
  return {levels.begin(), levels.end()};
}

}  // namespace

double inner_span(const std::vector<double>& levels) {
  return quantile(levels, 0.75) - quantile(levels, 0.25);
}

double log_likelihood(const Counts& counts, const Curve& curve, double correlation) {
  const double step = correlation / (1 - correlation);
  double sum = 0;
  int last_trials = 0;
  double last_total = 0;
  for (const auto& [level, yes, trials] : counts) {
    const double p = std::clamp(curve.chance_at(level), 1e-15, 1 - 1e-15);
    if (trials != last_trials) last_total = log_rising(1, step, last_trials = trials);
    sum += log_rising(p, step, yes) + log_rising(1 - p, step, trials - yes) - last_total;
  }
  return sum;
}

Parametrisation::Parametrisation(const PsychometricModel& model, std::span<const Counts> groups,
                                 bool overdispersed)
    : model_(model),
      groups_(groups),
      unit_width_(model.function->unit_offset(0.95) - model.function->unit_offset(0.05)),
      indices_(groups.size()) {
  const std::array is_free{true, true, !model.guess && !model.tied, !model.lapse, overdispersed};
  for (const Kind kind : {location, log_width, guess, lapse, dispersion}) {
    const bool shared = kind == dispersion || model.shared[kind];
    for (std::size_t group = 0; group < groups.size() && is_free[kind]; ++group) {
      if (group == 0 || !shared) {
        kinds_.push_back(kind);
        tested_.push_back(levels_in(shared ? groups : groups.subspan(group, 1), *model.function));
        ranges_.push_back(range_of(kind, tested_.back()));
      }
      indices_[group].push_back(size() - 1);
    }
  }
}

Interval Parametrisation::range_of(Kind kind, const std::vector<double>& tested) const {
  if (kind == dispersion) return {0, 0.95};
  const double most_lapse = model_.lapse.value_or(model_.lapse_range.value_or(Interval{0, 0}).high);
  if (kind == guess) return {0, std::min(0.55, 0.9 * (1 - most_lapse))};
  if (kind == lapse && model_.lapse_range) return *model_.lapse_range;
  if (kind == lapse)
    return {0, model_.tied ? 0.45 : model_.guess ? std::min(0.5, 0.9 * (1 - *model_.guess)) : 0.4};
  const double span = tested.back() - tested.front();
  return kind == location ? Interval{tested.front() - span, tested.back() + span}
                          : Interval{std::log(inner_span(tested) / 50), std::log(6 * span)};
}

Curve Parametrisation::curve(std::size_t group, std::span<const double> values) const {
  Values own{0, 0, model_.guess.value_or(0), model_.lapse.value_or(0)};
  for (const std::size_t index : indices_[group]) own[kinds_[index]] = values[index];
  return {model_.function, model_.function->by_ratio ? std::exp(own[location]) : own[location],
          model_.function->stretch(std::exp(own[log_width]) / unit_width_),
          own[model_.tied ? lapse : guess], own[lapse]};
}

// The fourth power gives much of the prior to almost no overdispersion, and leaves it a long tail.
double Parametrisation::correlation(std::size_t group, std::span<const double> values) const {
  const std::size_t last = indices_[group].back();
  return kinds_[last] == dispersion ? std::pow(values[last] * values[last], 2) : 0;
}

void Parametrisation::set(std::size_t group, const Curve& curve, std::span<double> values) const {
  const Values own{model_.function->by_ratio ? std::log(curve.location) : curve.location,
                   std::log(model_.function->stretch(curve.spread) * unit_width_), curve.guess,
                   curve.lapse, 0.2};
  for (const std::size_t index : indices_[group]) values[index] = own[kinds_[index]];
}

double Parametrisation::log_likelihood(std::span<const double> values,
                                       std::span<double> gradient) const {
  const auto own = [&](std::size_t group, std::span<const double> at) {
    return limen::log_likelihood(groups_[group], curve(group, at), correlation(group, at));
  };
  double sum = 0;
  for (std::size_t group = 0; group < groups_.size(); ++group) sum += own(group, values);
  if (gradient.empty()) return sum;
  std::vector<double> moved(values.begin(), values.end());
  for (std::size_t group = 0; group < groups_.size(); ++group) {
    for (const std::size_t index : indices_[group]) {
      const double step =
          1e-6 * (kinds_[index] == location ? 6 * inner_span(tested_[index])
                                            : ranges_[index].high - ranges_[index].low);
      // A rate has no values below 0.
      const double low =
          kinds_[index] >= guess ? std::max(0.0, values[index] - step) : values[index] - step;
      moved[index] = low + 2 * step;
      const double above = own(group, moved);
      moved[index] = low;
      gradient[index] += (above - own(group, moved)) / (2 * step);
      moved[index] = values[index];
    }
  }
  return sum;
}

}  // namespace limen
