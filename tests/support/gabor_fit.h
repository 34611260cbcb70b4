#pragma once

// Measures a Gabor in an image as a photometer and a ruler would. It uses none of limen's code.

#include <cstdint>
#include <vector>

namespace limen::test {

/// A picture of a flat screen whose luminance is black + (white − black) · (code / 255)^gamma.
struct Photograph {
  int columns = 0, rows = 0;
  /// RGB, top row first.
  std::vector<std::uint8_t> rgb;
  double width_cm = 40, height_cm = 30, distance_cm = 57;
  double gamma = 2.2, black = 0, white = 120;

  [[nodiscard]] double luminance(int column, int row) const;
};

struct FittedGabor {
  double eccentricity_deg, direction_deg;
  /// Of the stripes, from −90 to 90.
  double orientation_deg;
  double cycles_per_deg, envelope_sd_deg, contrast, background;
  /// Of the cosine at the centre, along the direction 90 deg anticlockwise of the stripes.
  double phase_cycles;
};

/// Fits the one patch in the quadrant that these signs pick, with y up. Its start comes from the
/// pixels alone.
FittedGabor fit_gabor(const Photograph& photograph, int x_sign, int y_sign);

}  // namespace limen::test
