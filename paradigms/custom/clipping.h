#pragma once

#include "paradigms/custom/item.h"

namespace limen::custom {

/// A luminance that the display cannot make, if the patterns could sum to one anywhere, at any
/// phases.
std::optional<Luminance> clipped_sum(const std::vector<Footprint>& patterns, const Display& display,
                                     Evaluation& evaluation);

}  // namespace limen::custom
