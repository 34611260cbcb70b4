#include "analysis/tracking/model.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "analysis/statistics/normal.h"

namespace limen::tracking {
namespace {

using Terms = std::vector<Term>;

/// The gain of an observer who sees any turn at all.
constexpr double noiseless = 1e12;

/// The chance that `hits` of `drawn` dots are among the `marked` ones of `all`.
double hypergeometric(int hits, int drawn, int marked, int all) {
  return combinations(marked, hits) * combinations(all - marked, drawn - hits) /
         combinations(all, drawn);
}

double target_precision(const Condition& condition) {
  return condition.target_noisy ? 1 / dim_noise : 1;
}

Terms ideal(const Condition& condition, const Parameters& parameters) {
  const int dots = condition.set_size;
  if (condition.deviating == 0) return {{}};
  // Where every dot is known to turn, it makes no difference which halves are paired.
  if (condition.known_counts == std::vector{dots} && (dots == 1 || parameters.rule == Rule::bayes))
    return {{.gain = std::sqrt(dots) * target_precision(condition), .load = dots}};
  return {{.load = dots, .simulation = Simulation{condition, parameters.rule}}};
}

Terms capacity_bayes(const Condition& condition, const Parameters& parameters) {
  const int attended = parameters.capacity;
  if (condition.set_size <= attended) return ideal(condition, parameters);
  // A design has dim dots or turning distractors, and never both.
  const int noisy = condition.noisy_items - (condition.target_noisy ? 1 : 0);
  const int others = condition.set_size - condition.deviating;
  Terms terms;
  for (int targets = std::max(0, attended - others);
       targets <= std::min(attended, condition.deviating); ++targets) {
    for (int marked = 0; marked <= attended - targets; ++marked) {
      const double weight =
          hypergeometric(targets, attended, condition.deviating, condition.set_size) *
          hypergeometric(marked, attended - targets, noisy + condition.turning_along, others);
      if (weight == 0) continue;
      const Condition part = attended_part(condition, attended, targets, noisy > 0 ? marked : 0,
                                           noisy > 0 ? 0 : marked);
      terms.emplace_back(ideal(part, parameters).front()).weight = weight;
    }
  }
  return terms;
}

/// For an observer who knows which attended dots are targets, and averages those.
Terms among_attended(const Condition& condition, int capacity, double gain_of_one) {
  const int attended = std::min(capacity, condition.set_size);
  Terms terms;
  for (int targets = 0; targets <= attended; ++targets) {
    const double weight =
        hypergeometric(targets, attended, condition.deviating, condition.set_size);
    if (weight > 0) terms.push_back({weight, gain_of_one * std::sqrt(targets)});
  }
  return terms;
}

// Spare slots double up on dots, so each dot is as noisy as the attended dots are many.
Terms slots(const Condition& condition, const Parameters& parameters) {
  const int attended = std::min(parameters.capacity, condition.set_size);
  return among_attended(condition, attended, target_precision(condition) / std::sqrt(attended));
}

Terms limited_capacity(const Condition& condition, const Parameters& parameters) {
  return among_attended(condition, parameters.capacity, noiseless);
}

Terms averaging(const Condition& condition, const Parameters& /*parameters*/) {
  if (condition.noisy_items > 0 && condition.noisy_items < condition.set_size)
    return {{.simulation = Simulation{condition, Rule::average}}};
  return {
      {.gain = target_precision(condition) * condition.deviating / std::sqrt(condition.set_size)}};
}

}  // namespace

// Where every dot turns, an observer whom more dots would only hinder watches one.
double Term::noise_factor(double exponent) const {
  return load == 1 ? 1 : std::pow(load, simulation ? exponent : std::min(exponent, 0.5));
}

double Term::accuracy(double deviation, double sigma) const {
  return normal_cdf(gain * deviation / sigma);
}

Parameters Model::typical(double speed) const {
  constexpr double slow_sigma = 11.3;
  const double fastness = std::clamp(std::log2(speed / 4) / 3, 0.0, 1.0);
  const double sigma = slow_sigma * std::pow(fast_sigma / slow_sigma, fastness);
  return {
      .sigma = std::round(10 * sigma) / 10, .sigma_position = 21, .exponent = exponent.value_or(0)};
}

std::span<const Model> models() {
  static const std::array all{
      Model{.name = "constrained", .terms = ideal, .has_rule = true, .exponent = 0.5},
      Model{.name = "unconstrained", .terms = ideal, .has_rule = true},
      Model{.name = "capacity-bayes",
            .terms = capacity_bayes,
            .has_capacity = true,
            .has_rule = true,
            .simulates_attended = true,
            .exponent = 0},
      Model{.name = "slots", .terms = slots, .has_capacity = true, .fast_sigma = 3},
      Model{.name = "limited-capacity",
            .terms = limited_capacity,
            .has_sigma = false,
            .has_capacity = true},
      Model{.name = "averaging", .terms = averaging}};
  return all;
}

Condition attended_part(Condition whole, int dots, int targets, int noisy_others,
                        int turning_along) {
  whole.set_size = dots;
  whole.deviating = targets;
  whole.known_counts = {targets};
  whole.target_noisy = whole.target_noisy && targets > 0;
  whole.noisy_items = noisy_others + (whole.target_noisy ? 1 : 0);
  whole.turning_along = turning_along;
  return whole;
}

}  // namespace limen::tracking
