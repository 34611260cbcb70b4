#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "analysis/tracking/simulation.h"

namespace limen::tracking {

struct Parameters {
  /// With one dot: of direction in degrees, and of position in minutes of arc.
  double sigma = 1, sigma_position = 0;
  int capacity = 3;
  /// Both noises grow with the number of attended dots to this power.
  double exponent = 0;
  double lapse = 0;
  /// Of the models that weigh evidence.
  Rule rule = Rule::bayes;
};

/// One way in which a trial can go for an observer. Its accuracy is that of a simulation, or else
/// Φ(gain · deviation / sigma).
struct Term {
  double weight = 1, gain = 0;
  /// How many dots share the observer's attention.
  int load = 1;
  std::optional<Simulation> simulation;

  /// What multiplies both noises.
  [[nodiscard]] double noise_factor(double exponent) const;
  /// Without a simulation. `sigma` includes the factor.
  [[nodiscard]] double accuracy(double deviation, double sigma) const;
};

struct Model {
  std::string_view name;
  /// Their weights sum to 1. They depend on the capacity and the rule alone, so that a fit can
  /// tabulate them.
  std::vector<Term> (*terms)(const Condition& condition, const Parameters& parameters);
  bool has_sigma = true, has_capacity = false, has_rule = false;
  /// Whether its terms mix simulations of the dots that it might attend to.
  bool simulates_attended = false;
  /// The usual one, in a model that has one.
  std::optional<double> exponent;
  /// The paper's sigma at 32 deg/s.
  double fast_sigma = 2.8;

  /// The paper's values. Between its two speeds, sigma follows a power law.
  [[nodiscard]] Parameters typical(double speed) const;
};

std::span<const Model> models();

/// What an observer sees who attends to only some of the dots, and is told how many of them turn.
Condition attended_part(Condition whole, int dots, int targets, int noisy_others,
                        int turning_along);

}  // namespace limen::tracking
