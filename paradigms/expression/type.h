#pragma once

#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "stimuli/units.h"

namespace limen::expression {

/// Powers of the base units: deg, s and cd/m2. Cycles are plain numbers.
struct Dimension {
  int deg = 0, s = 0, luminance = 0;

  friend Dimension operator+(Dimension a, Dimension b) {
    return {a.deg + b.deg, a.s + b.s, a.luminance + b.luminance};
  }
  friend Dimension operator*(int power, Dimension a) {
    return {power * a.deg, power * a.s, power * a.luminance};
  }
  bool operator==(const Dimension&) const = default;
};

inline constexpr Dimension in_degrees{.deg = 1}, in_seconds{.s = 1}, in_candelas{.luminance = 1};

/// Such as "deg/s", and empty for a plain number.
std::string base_unit(Dimension dimension);

/// What is known of a value before any trial.
struct Type {
  enum class Sort { number, truth, text };

  Sort sort = Sort::number;
  Dimension dimension;
  /// A bare 0 goes with any unit.
  bool zero = false;
  /// Written with a percent sign, so that it may stand for a luminance.
  bool percent = false;
  /// A duration that is always whole frames.
  bool framed = false;
  /// Text is held as its number in the scope's list of words. These are the ones that it can be.
  std::set<int> words;
  /// Of a column that is text but for some numbers: the first cell that is none, and its place.
  std::string stray;
};

/// Such as "a value in deg", "a plain number" or "text".
std::string describe(const Type& type);

struct Literal {
  /// In base units.
  double value = 0;
  Type type;
  /// Of its text.
  std::size_t length = 0;
};

/// The number, with any unit, that `text` starts with. A frame lasts one `nominal` refresh.
std::optional<Literal> leading_quantity(std::string_view text, Hertz nominal);
/// The same, with any sign, where that is all of `text`.
std::optional<Literal> quantity_from(std::string_view text, Hertz nominal);

bool starts_name(char character);
bool continues_name(char character);
bool is_name(std::string_view text);

}  // namespace limen::expression
