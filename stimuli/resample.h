#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "stimuli/patterns.h"

namespace limen {

/// Gray times opacity, and opacity, out of 65535.
using Texel = std::array<std::uint16_t, 2>;

/// The bitmap at no more than its own size, top row first. A Lanczos filter of three lobes takes
/// out the detail that would alias.
std::vector<Texel> shrunk(const Bitmap& bitmap, int columns, int rows);

}  // namespace limen
