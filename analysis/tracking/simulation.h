#pragma once

#include <cstdint>
#include <span>

#include "analysis/tracking/condition.h"

namespace limen::tracking {

/// How much noisier a dim dot is, in direction and in position.
inline constexpr double dim_noise = 2;

/// From the changes of direction that were seen, to a report.
enum class Rule {
  /// The sense with the greater evidence, over all subsets of dots that could have turned.
  bayes,
  /// The sense of the change that is largest for its variance.
  signed_max,
  /// The sense of their sum, each over its variance.
  average,
};

/// An observer who pairs the first and second halves of the paths by their seen heights.
struct Simulation {
  Condition condition;
  Rule rule = Rule::bayes;

  /// How many subsets of dots each decision visits one by one.
  [[nodiscard]] double subsets() const;
  auto operator<=>(const Simulation&) const = default;
};

/// More would take minutes to fit.
inline constexpr double most_subsets = 1200;

struct Batch {
  /// Every direction noise and deviation is tried on the same trials. The deviations must rise.
  std::span<const double> sigmas, deviations;
  double sigma_position = 0;
  /// Rounded up to a multiple of 16.
  std::size_t trials = 0;
  std::uint64_t seed = 0;
  /// If given, every trial has these dots, from the bottom up, and only the noise is drawn.
  std::span<const Dot> dots;
};

/// The share of counterclockwise reports: a row of deviations for each sigma. It depends on the
/// seed, and not on the threads.
std::vector<double> simulate(const Simulation& simulation, const Batch& batch);

/// 0 where there is no way to choose.
double combinations(int from, int chosen);

}  // namespace limen::tracking
