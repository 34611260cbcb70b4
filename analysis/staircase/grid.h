#pragma once

#include <optional>
#include <vector>

#include "analysis/psychometric/function.h"

namespace limen {

/// The values that one parameter may take, each with a prior weight on any scale.
struct Axis {
  std::vector<double> values;
  std::vector<double> prior;

  static Axis fixed(double value);
  static Axis linear(double from, double to, int count);
  static Axis logarithmic(double from, double to, int count);

  /// Each sets the prior to a density, up to a constant.
  void set_normal_prior(double mean, double sd);
  void set_beta_prior(double alpha, double beta);

  bool operator==(const Axis&) const = default;
};

/// What QUEST+ may show, and the psychometric functions that it entertains.
struct Grid {
  const PsychometricFunction* function = nullptr;
  /// In ascending order.
  std::vector<double> levels;
  Axis location, spread;
  /// Without one, the guess rate equals the lapse rate.
  std::optional<Axis> guess;
  Axis lapse;

  /// Levels times parameter combinations, which sets the cost of a step.
  [[nodiscard]] double entries() const;
  bool operator==(const Grid&) const = default;
};

}  // namespace limen
