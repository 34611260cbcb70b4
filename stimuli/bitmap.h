#pragma once

#include <memory>
#include <string_view>

#include "stimuli/patterns.h"

namespace limen {

/// From a PNG, JPEG or BMP file's bytes, taken as sRGB. Throws `std::invalid_argument`, with the
/// cause as a clause, for any other file and for one that is too large.
std::shared_ptr<const Bitmap> decode_bitmap(std::string_view bytes);

}  // namespace limen
