#pragma once

#include <bit>
#include <span>
#include <vector>

#include "stimuli/units.h"

namespace limen {

/// The luminance that a display gives for each gray code, of 8 or 10 bits.
class GammaCurve {
 public:
  /// Readings name their gray by a level from 0 to this, whatever the bits.
  static constexpr int top_level = 255;
  using Table = std::vector<Luminance>;

  struct Reading {
    int level = 0;
    Luminance luminance;
  };

  /// The table must never fall, and must end above its start.
  explicit GammaCurve(Table table);
  static GammaCurve power_law(double exponent, Luminance black, Luminance white, int bits = 8);
  /// A monotone curve through four or more readings that rise in level from 0 to 255.
  static GammaCurve through(std::span<const Reading> readings, int bits = 8);
  /// Corrects nothing: a "luminance" is shown as the level of that number.
  static GammaCurve of_levels(int bits);

  [[nodiscard]] int top_code() const { return static_cast<int>(table_.size()) - 1; }
  [[nodiscard]] int bits() const { return std::countr_zero(table_.size()); }
  [[nodiscard]] const Table& table() const { return table_; }
  [[nodiscard]] Luminance black() const { return table_.front(); }
  [[nodiscard]] Luminance white() const { return table_.back(); }

  /// A code k + f: showing k + 1 with chance f, and k otherwise, gives this luminance on average.
  [[nodiscard]] double code_for(Luminance luminance) const;
  [[nodiscard]] int nearest_code(Luminance luminance) const;
  /// The nearest luminance that the display makes without dithering.
  [[nodiscard]] Luminance nearest(Luminance luminance) const;
  /// The greatest contrast about `background` whose peaks and troughs the display can both make.
  [[nodiscard]] Contrast contrast_ceiling(Luminance background) const;

 private:
  Table table_;
};

}  // namespace limen
