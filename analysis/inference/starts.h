#pragma once

#include <span>

#include "analysis/inference/chain.h"

namespace limen {

/// Climbs from many random points, then spreads the chains over the peaks that could hold any mass,
/// well away from their tops. Gives the region of the weightiest peak.
Region start_chains(std::span<Chain> chains);

}  // namespace limen
