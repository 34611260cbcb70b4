#pragma once

#include <span>
#include <string_view>
#include <vector>

namespace limen {

/// Orientations, noise and boundaries are in degrees.
struct BoundaryParameters {
  /// Measurement noise, for each condition.
  std::vector<double> sigma;
  /// The extra noise at oblique orientations.
  double psi = 0;
  /// For each boundary, or for each condition in a model that sets them by condition.
  std::vector<double> k;
  /// How each boundary moves with the noise.
  std::vector<double> m;
};

/// An observer of Denison, Adler, Carrasco & Ma (2018) who measures x ~ Normal(s, σ²), with
/// σ = sigma[condition] + psi · |sin(πs / 90)|, and compares |x| with boundaries
/// max(0, k + m · σ^power).
struct BoundaryModel {
  std::string_view name;
  /// 0 in the models that have no m.
  int power;
  /// One boundary for each condition, and so no confidence.
  bool by_condition;
  /// Round values near those of the published observers, for three conditions.
  BoundaryParameters typical;

  /// From sure category 1 to sure category 2, before lapses.
  [[nodiscard]] std::vector<double> response_probabilities(const BoundaryParameters& parameters,
                                                           std::size_t condition,
                                                           double orientation) const;
};

std::span<const BoundaryModel> boundary_models();

}  // namespace limen
