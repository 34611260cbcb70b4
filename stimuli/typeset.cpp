#include "stimuli/typeset.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <cmath>
#include <stdexcept>
#include <string>

#include "embedded/fonts.h"

namespace limen {
namespace {

// Layout is in ems.
constexpr double line_height = 1.4;
constexpr double baseline_depth = 1.05;
// FreeType counts in 64ths of a pixel.
constexpr double subpixels = 64;

class Font {
 public:
  Font() {
    const std::string_view file = font_file();
    if (FT_Init_FreeType(&library_) != 0 ||
        FT_New_Memory_Face(library_, reinterpret_cast<const FT_Byte*>(file.data()),
                           static_cast<FT_Long>(file.size()), 0, &face_) != 0) {
      throw std::runtime_error("FreeType could not load the built-in font");
    }
  }
  Font(const Font&) = delete;
  Font& operator=(const Font&) = delete;
  ~Font() { FT_Done_FreeType(library_); }

  [[nodiscard]] FT_Face face() const { return face_; }

 private:
  FT_Library library_ = nullptr;
  FT_Face face_ = nullptr;
};

FT_Face face() {
  thread_local const Font font;
  return font.face();
}

std::u32string decode(std::string_view words) {
  return boost::locale::conv::utf_to_utf<char32_t>(words.data(), words.data() + words.size());
}

struct Line {
  struct Glyph {
    FT_UInt index;
    double x;
  };
  std::vector<Glyph> glyphs;
  double width = 0;

  void append(std::u32string_view characters) {
    for (const char32_t character : characters) {
      const FT_UInt index = FT_Get_Char_Index(face(), character);
      FT_Vector kerning{};
      if (!glyphs.empty()) {
        FT_Get_Kerning(face(), glyphs.back().index, index, FT_KERNING_UNSCALED, &kerning);
      }
      FT_Fixed advance = 0;
      FT_Get_Advance(face(), index, FT_LOAD_NO_SCALE, &advance);
      width += static_cast<double>(kerning.x) / face()->units_per_EM;
      glyphs.push_back({index, width});
      width += static_cast<double>(advance) / face()->units_per_EM;
    }
  }
};

struct Layout {
  std::vector<Line> lines;
  double width = 0, height = 0;
};

Layout lay_out(const Text& text) {
  const std::u32string characters = decode(text.words);
  const double wrap = text.wrap.value / text.size.value;
  Layout layout{.lines = {Line{}}};
  for (std::u32string_view rest = characters; !rest.empty();) {
    if (rest.front() == U'\n') {
      layout.lines.emplace_back();
      rest.remove_prefix(1);
      continue;
    }
    // A word travels with the spaces before it, and drops them when it starts a wrapped line.
    const std::size_t start = std::min(rest.find_first_not_of(U' '), rest.size());
    const std::size_t end = std::min(rest.find_first_of(U" \n", start), rest.size());
    Line longer = layout.lines.back();
    longer.append(rest.substr(0, end));
    if (longer.width <= wrap || layout.lines.back().glyphs.empty()) {
      layout.lines.back() = std::move(longer);
    } else {
      layout.lines.emplace_back().append(rest.substr(start, end - start));
    }
    rest.remove_prefix(end);
  }
  layout.width = std::ranges::max(layout.lines, {}, &Line::width).width;
  layout.height = line_height * static_cast<double>(layout.lines.size());
  return layout;
}

void stamp(Coverage& coverage, FT_UInt glyph, double x, int baseline) {
  // Light hinting snaps strokes to rows only, so a glyph keeps its place and width along the line.
  FT_Vector shift{std::lround((x - std::floor(x)) * subpixels), 0};
  FT_Set_Transform(face(), nullptr, &shift);
  if (FT_Load_Glyph(face(), glyph, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT) != 0) {
    throw std::runtime_error("FreeType could not draw a glyph");
  }
  const FT_GlyphSlotRec& drawn = *face()->glyph;
  for (int row = 0; row < static_cast<int>(drawn.bitmap.rows); ++row) {
    for (int column = 0; column < static_cast<int>(drawn.bitmap.width); ++column) {
      const int to_row = baseline - drawn.bitmap_top + row;
      const int to_column = static_cast<int>(x) + drawn.bitmap_left + column;
      if (to_row < 0 || to_row >= coverage.rows) continue;
      if (to_column < 0 || to_column >= coverage.columns) continue;
      std::uint8_t& ink = coverage.ink[to_row * coverage.columns + to_column];
      ink = std::max(ink, drawn.bitmap.buffer[row * drawn.bitmap.pitch + column]);
    }
  }
}

Coverage cropped_to_ink(const Coverage& whole) {
  int left = whole.columns;
  int top = whole.rows;
  int right = 0;
  int bottom = 0;
  for (int row = 0; row < whole.rows; ++row) {
    for (int column = 0; column < whole.columns; ++column) {
      if (whole.ink[row * whole.columns + column] == 0) continue;
      left = std::min(left, column);
      top = std::min(top, row);
      right = std::max(right, column + 1);
      bottom = row + 1;
    }
  }
  if (left >= right) return whole;
  Coverage cropped{right - left, bottom - top};
  for (std::ptrdiff_t row = top; row < bottom; ++row) {
    const auto start = whole.ink.begin() + row * whole.columns;
    cropped.ink.insert(cropped.ink.end(), start + left, start + right);
  }
  return cropped;
}

}  // namespace

std::optional<char32_t> unprintable_character(std::string_view words) {
  for (const char32_t character : decode(words)) {
    const bool right_to_left = (character >= 0x590 && character <= 0x8FF) ||
                               (character >= 0xFB1D && character <= 0xFDFF) ||
                               (character >= 0xFE70 && character <= 0xFEFC);
    if (right_to_left || (character != U'\n' && FT_Get_Char_Index(face(), character) == 0)) {
      return character;
    }
  }
  return std::nullopt;
}

std::string_view font_file() { return embedded::fonts().at("DejaVuSans.ttf"); }

Offset text_size(const Text& text) {
  const Layout layout = lay_out(text);
  return {layout.width * text.size, layout.height * text.size};
}

Coverage rasterise(const Text& text, Pixels pixels_per_degree) {
  const Layout layout = lay_out(text);
  const Pixels em{text.size.value * pixels_per_degree.x, text.size.value * pixels_per_degree.y};
  FT_Set_Char_Size(face(), std::lround(em.x * subpixels), std::lround(em.y * subpixels), 0, 0);

  // Some glyphs overhang their advance.
  const double margin = std::ceil(em.x / 4);
  Coverage coverage{.columns = static_cast<int>(std::ceil(layout.width * em.x + 2 * margin)),
                    .rows = static_cast<int>(std::ceil(layout.height * em.y))};
  coverage.ink.resize(static_cast<std::size_t>(coverage.columns) * coverage.rows);
  double depth = baseline_depth;
  for (const Line& line : layout.lines) {
    const double indent = text.align == Text::Align::centre ? (layout.width - line.width) / 2 : 0;
    for (const Line::Glyph& glyph : line.glyphs) {
      stamp(coverage, glyph.index, margin + (indent + glyph.x) * em.x,
            static_cast<int>(std::lround(depth * em.y)));
    }
    depth += line_height;
  }
  // So a lone letter is centred on its ink, and not on the room that a line leaves for it.
  return decode(text.words).size() == 1 ? cropped_to_ink(coverage) : coverage;
}

}  // namespace limen
