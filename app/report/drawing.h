#pragma once

#include <cstdint>
#include <span>

#include "app/report/chart.h"

namespace limen {

/// What a plate is drawn with. Lengths are in CSS pixels, from its top left.
class Pen {
 public:
  struct Spot {
    double x = 0, y = 0;
  };
  /// 0xRRGGBB.
  using Colour = std::uint32_t;
  struct Lettering {
    /// How much of the text lies before its spot: 0, 0.5 or 1.
    double anchor = 0;
    double size = 12;
    Colour colour = 0x222222;
    bool upright = false;
  };

  virtual ~Pen() = default;
  virtual void stroke(std::span<const Spot> line, Colour colour, double width) = 0;
  /// The outline is convex, and clockwise.
  virtual void fill(std::span<const Spot> outline, Colour colour) = 0;
  /// Faintly, between two lines of as many spots.
  virtual void shade(std::span<const Spot> top, std::span<const Spot> bottom, Colour colour) = 0;
  /// The spot is halfway up the letters.
  virtual void write(Spot spot, const std::string& text, const Lettering& lettering) = 0;
};

struct Layout {
  std::size_t columns = 3;
  /// Of each chart.
  double width = 340, height = 270;
};

/// Gives the height that it took.
double draw_plate(Pen& pen, Plate plate, const Layout& layout);

}  // namespace limen
