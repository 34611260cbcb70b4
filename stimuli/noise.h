#pragma once

#include <cstdint>
#include <vector>

#include "stimuli/patterns.h"

namespace limen {

/// Values of a noise's n, with `Noise::peak_in_sds` as 32767.
using NoiseValues = std::vector<std::int16_t>;

/// The elements that cover a noise's aperture.
struct NoiseGrid {
  int columns = 0, rows = 0;
  /// Whole numbers.
  Pixels element;
};

inline constexpr int quantile_bits = 13;

NoiseGrid grid_of(const Noise& noise, Pixels pixels_per_degree);
/// 2^`quantile_bits` equally likely values.
const NoiseValues& normal_quantiles();
/// Each sample in turn, bottom row first. All are 0 if the elements are too coarse for the band.
NoiseValues filtered_noise(const Noise& noise, Pixels pixels_per_degree);

}  // namespace limen
