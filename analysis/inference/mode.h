#pragma once

#include "analysis/inference/chain.h"

namespace limen {

/// A local maximum of a density.
struct Peak {
  Chain::State top;
  /// From the curvature there, made finite by the walls and the range of starts.
  Region region;

  /// By Laplace's approximation, up to a constant.
  [[nodiscard]] double log_mass() const { return top.log_density + region.log_volume; }
};

/// Climbs by L-BFGS from a random start. The chain lends its density and its random numbers.
Chain::State climb_from_anywhere(Chain& chain);

Peak peak_at(Chain& chain, const Chain::State& top);

}  // namespace limen
