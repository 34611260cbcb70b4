#include "stimuli/bitmap.h"

#include <gtest/gtest.h>
#include <stb_image_write.h>

namespace limen::test {
namespace {

using namespace std::string_view_literals;

void append(void* file, void* bytes, int count) {
  static_cast<std::string*>(file)->append(static_cast<char*>(bytes), count);
}

std::string png(int columns, int rows, int channels, const std::vector<std::uint8_t>& values) {
  std::string file;
  stbi_write_png_to_func(append, &file, columns, rows, channels, values.data(), 0);
  return file;
}

std::string refusal(std::string_view bytes) {
  try {
    decode_bitmap(bytes);
  } catch (const std::invalid_argument& error) {
    return error.what();
  }
  return "";
}

TEST(Bitmap, GivesTheRelativeLuminanceOfSrgbColoursTopRowFirst) {
  const std::vector<std::uint8_t> rgb{255, 0, 0, 0, 255, 0, 128, 128, 128, 10, 10, 10};
  std::string bmp;
  stbi_write_bmp_to_func(append, &bmp, 2, 2, 3, rgb.data());
  for (const std::string& file : {png(2, 2, 3, rgb), bmp}) {
    const auto bitmap = decode_bitmap(file);
    // By hand, from IEC 61966-2-1.
    const std::vector wanted{0.2126, 0.7152, 0.215861, 0.003035};
    for (int pixel = 0; pixel < 4; ++pixel)
      EXPECT_NEAR(bitmap->gray.at(pixel), wanted[pixel], 1e-6);
    EXPECT_EQ(bitmap->alpha, std::vector<float>(4, 1));
  }
  std::string jpeg;
  stbi_write_jpg_to_func(append, &jpeg, 1, 1, 3, &rgb[6], 100);
  EXPECT_NEAR(decode_bitmap(jpeg)->gray.at(0), 0.215861, 1e-6);
}

TEST(Bitmap, KeepsSixteenBitsAndOpacity) {
  // One pixel, of gray 0x8001 and alpha 0x4000.
  const auto bitmap = decode_bitmap(
      "\x89\x50\x4E\x47\x0D\x0A\x1A\x0A\x00\x00\x00\x0D\x49\x48\x44\x52\x00\x00\x00\x01\x00\x00"
      "\x00\x01\x10\x04\x00\x00\x00\xE5\x8C\xD0\x41\x00\x00\x00\x0D\x49\x44\x41\x54\x78\x9C\x63"
      "\x68\x60\x74\x60\x00\x00\x02\x88\x00\xC2\x0F\x59\xE9\x37\x00\x00\x00\x00\x49\x45\x4E\x44"
      "\xAE\x42\x60\x82"sv);
  EXPECT_NEAR(bitmap->gray.at(0), 0.2140623, 1e-6);
  EXPECT_NEAR(bitmap->alpha.at(0), 0.250004, 1e-6);
}

TEST(Bitmap, RefusesOtherFilesDamagedOnesAndHugeOnesBeforeDecodingThem) {
  EXPECT_EQ(refusal(""), "it is not a PNG, JPEG or BMP file");
  EXPECT_EQ(refusal("GIF89a"), "it is not a PNG, JPEG or BMP file");
  std::string file = png(2, 2, 1, {1, 2, 3, 4});
  EXPECT_TRUE(refusal(file.substr(0, 45)).starts_with("it is damaged"));
  file[18] = 0x20;  // The width's second byte: the data no longer match the header.
  EXPECT_EQ(refusal(file), "it is 8194 by 2 pixels, and the most on a side is 8192");
}

}  // namespace
}  // namespace limen::test
