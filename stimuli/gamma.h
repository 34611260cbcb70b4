#pragma once

#include <array>
#include <span>

#include "stimuli/units.h"

namespace limen {

/// The luminance that a display gives for each 8-bit gray code.
class GammaCurve {
 public:
  static constexpr int top_code = 255;
  using Table = std::array<Luminance, top_code + 1>;

  struct Reading {
    int code = 0;
    Luminance luminance;
  };

  /// The table must never fall, and must end above its start.
  explicit GammaCurve(const Table& table);
  static GammaCurve power_law(double exponent, Luminance black, Luminance white);
  /// A monotone curve through four or more readings that rise in code from 0 to 255.
  static GammaCurve through(std::span<const Reading> readings);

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
