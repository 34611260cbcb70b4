#pragma once

#include <array>
#include <cstdint>

namespace limen {

/// Random streams side by side. There are as many on every processor, so that a seed draws the
/// same numbers whatever the width of its vectors.
inline constexpr std::size_t streams = 16;
using StreamSeeds = std::array<std::uint32_t, 4 * streams>;

}  // namespace limen
