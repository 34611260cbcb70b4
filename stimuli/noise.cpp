#include "stimuli/noise.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "stimuli/hash.h"

namespace limen {
namespace {

using std::numbers::pi;

/// Shifts and scales the values so that, once cut off, they have a mean of 0 and an SD of 1.
void append_standardised(std::span<const float> values, NoiseValues& out) {
  const auto count = static_cast<double>(values.size());
  double scale = 1;
  double shift = 0;
  double peak = HUGE_VAL;
  const auto cut = [&](float value) {
    return std::min(std::max(scale * value + shift, -peak), peak);
  };
  for (int pass = 0; pass < 50; ++pass) {
    double sum = 0;
    double squares = 0;
    for (const float value : values) {
      const double n = cut(value);
      sum += n;
      squares += n * n;
    }
    const double mean = sum / count;
    const double sd = std::sqrt(std::max(0.0, squares / count - mean * mean));
    const double correction = sd > 0 ? 1 / sd : 0;
    scale *= correction;
    shift = (shift - mean) * correction;
    peak = Noise::peak_in_sds;
    if (sd == 0 || (pass > 0 && std::abs(sd - 1) + std::abs(mean) < 5e-4)) break;
  }
  for (const float value : values) {
    const double level = cut(value) * (INT16_MAX / Noise::peak_in_sds);
    out.push_back(static_cast<std::int16_t>(level + std::copysign(0.5, level)));
  }
}

/// Complex numbers, on sides that are powers of two.
struct Plane {
  std::size_t columns = 0, rows = 0;
  std::vector<float> real, imaginary;

  void resize(std::size_t new_columns, std::size_t new_rows) {
    columns = new_columns;
    rows = new_rows;
    real.resize(columns * rows);
    imaginary.resize(columns * rows);
  }
};

/// The inverse Fourier transform of every column, in place, from rows in bit-reversed order. Whole
/// rows are combined at once, which vectorises. FFTW's licence does not suit, and Eigen's is
/// scalar.
void transform_columns(Plane& plane) {
  for (std::size_t span = 1; span < plane.rows; span *= 2) {
    for (std::size_t step = 0; step < span; ++step) {
      const double angle = pi * static_cast<double>(step) / static_cast<double>(span);
      const auto cos = static_cast<float>(std::cos(angle));
      const auto sin = static_cast<float>(std::sin(angle));
      for (std::size_t row = step; row < plane.rows; row += 2 * span) {
        float* real = &plane.real[row * plane.columns];
        float* imaginary = &plane.imaginary[row * plane.columns];
        const std::size_t apart = span * plane.columns;
        for (std::size_t at = 0; at < plane.columns; ++at) {
          const float x = real[at + apart] * cos - imaginary[at + apart] * sin;
          const float y = real[at + apart] * sin + imaginary[at + apart] * cos;
          real[at + apart] = real[at] - x;
          imaginary[at + apart] = imaginary[at] - y;
          real[at] += x;
          imaginary[at] += y;
        }
      }
    }
  }
}

void transpose(const Plane& from, Plane& to) {
  constexpr std::size_t block = 8;
  to.resize(from.rows, from.columns);
  for (std::size_t first = 0; first < from.rows; first += block) {
    for (std::size_t column = 0; column < from.columns; ++column) {
      for (std::size_t row = first; row < first + block; ++row) {
        to.real[column * from.rows + row] = from.real[row * from.columns + column];
        to.imaginary[column * from.rows + row] = from.imaginary[row * from.columns + column];
      }
    }
  }
}

/// In cycles a degree, in the order that `transform_columns` takes them.
std::vector<double> frequencies(std::size_t count, double element_deg) {
  std::vector<double> cycles{0};
  for (double step = 0.5; cycles.size() < count; step /= 2) {
    for (std::size_t at = 0, known = cycles.size(); at < known; ++at)
      cycles.push_back(cycles[at] + step);
  }
  for (double& frequency : cycles) frequency = std::remainder(frequency, 1) / element_deg;
  return cycles;
}

/// The waves that the filter keeps, in a plane with a row for each frequency along x.
struct Spectrum {
  struct Wave {
    std::size_t index;
    float amplitude;
  };
  std::size_t along_x = 0, along_y = 0;
  std::vector<Wave> waves;
};

Spectrum kept_waves(const Noise& noise, Offset element, std::size_t along_x, std::size_t along_y) {
  Spectrum spectrum{along_x, along_y};
  const std::vector<double> ys = frequencies(along_y, element.y.value);
  std::size_t next = 0;
  for (const double x : frequencies(along_x, element.x.value)) {
    for (const double y : ys) {
      const std::size_t index = next++;
      const double frequency = std::sqrt(x * x + y * y);
      if (frequency == 0 || frequency < noise.low.value || frequency > noise.high.value) continue;
      const double stripes = std::atan2(y, x) / radians_per_degree - 90;
      const double tilt = std::remainder(stripes - noise.orientation.value, 180);
      if (std::abs(tilt) > noise.orientation_width.value / 2) continue;
      spectrum.waves.push_back(
          {index, static_cast<float>(std::pow(frequency / noise.high.value, -noise.falloff))});
    }
  }
  return spectrum;
}

/// A narrow band has few waves that fit a small patch, so that is cut from a larger one.
Spectrum spectrum_of(const Noise& noise, const NoiseGrid& grid, Pixels scale) {
  constexpr std::size_t enough_waves = 32;
  const Offset element{{grid.element.x / scale.x}, {grid.element.y / scale.y}};
  const bool too_fine = noise.low.value > 0.5 / std::min(element.x, element.y).value;
  for (std::size_t least = 16;; least *= 2) {
    Spectrum spectrum =
        kept_waves(noise, element, std::max(least, std::bit_ceil<std::size_t>(grid.columns)),
                   std::max(least, std::bit_ceil<std::size_t>(grid.rows)));
    if (spectrum.waves.size() >= enough_waves || too_fine || least >= Noise::most_elements)
      return spectrum;
  }
}

}  // namespace

NoiseGrid grid_of(const Noise& noise, Pixels pixels_per_degree) {
  const auto along = [&](Degrees extent, double scale) {
    const double pixels = std::max(1.0, std::round(extent.value * scale));
    double element = std::max(1.0, std::round(noise.element.value * scale));
    if (noise.high.value > 0) element = std::max(element, std::ceil(pixels / Noise::most_elements));
    return std::pair{static_cast<int>(std::ceil(pixels / element)), element};
  };
  const auto [columns, width] = along(noise.aperture.width, pixels_per_degree.x);
  const auto [rows, height] = along(noise.aperture.height, pixels_per_degree.y);
  return {columns, rows, {width, height}};
}

const NoiseValues& normal_quantiles() {
  static const NoiseValues quantiles = [] {
    constexpr int count = 1 << quantile_bits;
    std::vector<float> values;
    double z = 0;
    for (int step = 0; step < count / 2; ++step) {
      // Newton's method, from the quantile before.
      for (int turn = 0; turn < 6; ++turn) {
        z += ((step + 0.5) / count - std::erf(z / std::numbers::sqrt2) / 2) * std::sqrt(2 * pi) *
             std::exp(z * z / 2);
      }
      values.insert(values.end(), {static_cast<float>(z), static_cast<float>(-z)});
    }
    NoiseValues standard;
    append_standardised(values, standard);
    return standard;
  }();
  return quantiles;
}

NoiseValues filtered_noise(const Noise& noise, Pixels pixels_per_degree) {
  const NoiseGrid grid = grid_of(noise, pixels_per_degree);
  const Spectrum spectrum = spectrum_of(noise, grid, pixels_per_degree);
  const NoiseValues& quantiles = normal_quantiles();
  const auto normal = [&](std::uint64_t bits) {
    return static_cast<float>(quantiles[bits % (1U << quantile_bits)]);
  };
  NoiseValues values;
  values.reserve(std::size_t{1} * grid.columns * grid.rows * noise.samples);
  Plane waves;
  Plane field;
  waves.resize(spectrum.along_y, spectrum.along_x);
  std::vector<float> cropped;
  for (int sample = 0; sample < noise.samples; ++sample) {
    // One transform makes two independent samples: its real and its imaginary part.
    if (sample % 2 == 0) {
      const std::uint64_t key = hashed(hashed(noise.seed, 0), sample);
      std::ranges::fill(waves.real, 0.0F);
      std::ranges::fill(waves.imaginary, 0.0F);
      for (const auto& [index, amplitude] : spectrum.waves) {
        const std::uint64_t bits = hashed(key, index);
        waves.real[index] = amplitude * normal(bits);
        waves.imaginary[index] = amplitude * normal(bits >> 32U);
      }
      transform_columns(waves);
      transpose(waves, field);
      transform_columns(field);
    }
    const std::span<const float> part = sample % 2 == 0 ? field.real : field.imaginary;
    cropped.clear();
    for (int row = 0; row < grid.rows; ++row) {
      const auto line = part.subspan(row * field.columns, grid.columns);
      cropped.insert(cropped.end(), line.begin(), line.end());
    }
    append_standardised(cropped, values);
  }
  return values;
}

}  // namespace limen
