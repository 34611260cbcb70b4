#include "stimuli/bitmap.h"

#include <fmt/core.h>
#include <stb_image.h>

#include <climits>
#include <cmath>
#include <span>
#include <stdexcept>

namespace limen {
namespace {

constexpr int top_value = UINT16_MAX;

/// IEC 61966-2-1, for each 16-bit value.
const std::vector<float>& linear_from_srgb() {
  static const std::vector<float> table = [] {
    std::vector<float> linear;
    for (int value = 0; value <= top_value; ++value) {
      const double share = 1.0 * value / top_value;
      linear.push_back(static_cast<float>(
          share <= 0.04045 ? share / 12.92 : std::pow((share + 0.055) / 1.055, 2.4)));
    }
    return linear;
  }();
  return table;
}

}  // namespace

std::shared_ptr<const Bitmap> decode_bitmap(std::string_view bytes) {
  // stb reads other formats too, some of which are not sRGB.
  if (!bytes.starts_with("\x89PNG") && !bytes.starts_with("\xFF\xD8") && !bytes.starts_with("BM"))
    throw std::invalid_argument("it is not a PNG, JPEG or BMP file");
  if (bytes.size() > INT_MAX) throw std::invalid_argument("it is over 2 GB");
  const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(bytes.size());
  constexpr const char* damaged = "it is damaged, or of a kind that limen cannot decode";
  Bitmap bitmap;
  int channels = 0;
  if (stbi_info_from_memory(data, size, &bitmap.columns, &bitmap.rows, &channels) == 0)
    throw std::invalid_argument(damaged);
  // A BMP whose top row comes first has a negative height.
  const long long rows = std::llabs(bitmap.rows);
  if (bitmap.columns > Bitmap::most_pixels_a_side || rows > Bitmap::most_pixels_a_side) {
    throw std::invalid_argument(fmt::format("it is {} by {} pixels, and the most on a side is {}",
                                            bitmap.columns, rows, Bitmap::most_pixels_a_side));
  }
  const std::unique_ptr<stbi_us, void (*)(void*)> values(
      stbi_load_16_from_memory(data, size, &bitmap.columns, &bitmap.rows, &channels, 0),
      stbi_image_free);
  if (!values || bitmap.columns < 1 || bitmap.rows < 1) throw std::invalid_argument(damaged);

  const std::vector<float>& linear = linear_from_srgb();
  const std::size_t count = std::size_t{1} * bitmap.columns * bitmap.rows;
  bitmap.gray.resize(count);
  bitmap.alpha.resize(count, 1);
  for (std::size_t index = 0; index < count; ++index) {
    const std::span pixel(values.get() + index * channels, channels);
    bitmap.gray[index] =
        channels < 3 ? linear[pixel[0]]
                     : static_cast<float>(0.2126 * linear[pixel[0]] + 0.7152 * linear[pixel[1]] +
                                          0.0722 * linear[pixel[2]]);
    if (channels % 2 == 0) bitmap.alpha[index] = static_cast<float>(pixel.back()) / top_value;
  }
  return std::make_shared<const Bitmap>(std::move(bitmap));
}

}  // namespace limen
