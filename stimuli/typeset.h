#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "stimuli/geometry.h"
#include "stimuli/scene.h"

namespace limen {

/// The share of each pixel that ink covers, out of 255, with the top row first.
struct Coverage {
  int columns = 0, rows = 0;
  std::vector<std::uint8_t> ink;
};

/// The first character that would come out wrong: the font lacks it, or its script runs from right
/// to left.
std::optional<char32_t> unprintable_character(std::string_view words);

/// The bytes of the one TrueType file.
std::string_view font_file();

/// Width and height of the block. Lines break at the same words on every display.
Offset text_size(const Text& text);

Coverage rasterise(const Text& text, Pixels pixels_per_degree);

}  // namespace limen
