#pragma once

#include <cstdint>
#include <vector>

#include "analysis/inference/density.h"
#include "analysis/inference/diagnostics.h"
#include "analysis/inference/transition.h"

namespace limen {

/// A trajectory has at most 2 to this power steps.
inline constexpr int most_tree_depth = 6;

struct SamplerSettings {
  std::uint64_t seed = 1;
  std::size_t chains = 4;
  /// Gradients over all chains, after which a sample is given back whether it has converged or not.
  std::size_t most_gradients = 5'000'000;
};

struct Sample {
  std::size_t chains = 0;
  /// For each quantity that the density reports: its draws, one chain after another.
  std::vector<std::vector<double>> draws;
  std::vector<Diagnostics> diagnostics;
  /// One for each draw.
  std::vector<Transition> transitions;
  std::size_t gradients = 0;
  /// Transitions of each chain before its first draw, and from one draw to the next.
  std::size_t warm_up = 0, thinning = 1;
  /// Of the largest region, in the density's coordinates.
  std::vector<std::vector<double>> inverse_metric;
  double step_size = 0;

  [[nodiscard]] bool converged() const { return worst(diagnostics).pass(); }
};

/// Draws until the diagnostics pass. The result depends on the seed, and not on the threads.
Sample sample(const DensityMaker& make_density, const SamplerSettings& settings);

}  // namespace limen
