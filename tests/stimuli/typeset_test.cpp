#include "stimuli/typeset.h"

#include <gtest/gtest.h>

#include <algorithm>

namespace limen::test {
namespace {

Text text(const char* words, double wrap = 100) {
  return {.words = words, .size = {1}, .wrap = {wrap}};
}

TEST(Typeset, FindsCharactersThatWouldComeOutWrong) {
  EXPECT_EQ(unprintable_character("Grüße, café\nΩμέγα, Привет ±5° ←"), std::nullopt);
  EXPECT_EQ(unprintable_character("a漢"), U'漢');
  EXPECT_EQ(unprintable_character("\u05D0"), U'\u05D0');
}

TEST(Typeset, GivesAMultibyteLetterOneAdvance) {
  // From DejaVu Sans's metrics: both advance 1260 of 2048 units.
  EXPECT_DOUBLE_EQ(text_size(text("e")).x.value, 1260.0 / 2048);
  EXPECT_DOUBLE_EQ(text_size(text("é")).x.value, 1260.0 / 2048);
}

TEST(Typeset, WrapsAtSpaces) {
  const Offset one = text_size(text("word"));
  const Offset wrapped = text_size(text("word word word", 1.5 * one.x.value));
  EXPECT_DOUBLE_EQ(wrapped.x.value, one.x.value);
  EXPECT_DOUBLE_EQ(wrapped.y.value, 3 * one.y.value);
}

TEST(Typeset, PutsHorizontalStrokesOnWholeRows) {
  const Coverage coverage = rasterise(text("T"), {24, 24});
  const auto top = std::ranges::find_if(coverage.ink, [](int ink) { return ink > 0; });
  EXPECT_GT(*std::max_element(top, top + coverage.columns / 2), 240);
}

}  // namespace
}  // namespace limen::test
