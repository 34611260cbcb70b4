#include "stimuli/resample.h"

#include <algorithm>
#include <cmath>

namespace limen {
namespace {

/// The old pixels that make one new one.
struct Taps {
  std::size_t first = 0;
  std::vector<float> weights;
};

std::vector<Taps> lanczos_taps(int from, int to) {
  constexpr double lobes = 3;
  const auto sinc = [](double x) {
    return x == 0 ? 1 : std::sin(std::numbers::pi * x) / (std::numbers::pi * x);
  };
  const double ratio = 1.0 * from / to;
  const double reach = from == to ? 0 : lobes * ratio;
  std::vector<Taps> all;
  for (int pixel = 0; pixel < to; ++pixel) {
    const double middle = (pixel + 0.5) * ratio - 0.5;
    const int first = std::max(0, static_cast<int>(std::ceil(middle - reach)));
    Taps& taps = all.emplace_back(Taps{static_cast<std::size_t>(first)});
    float total = 0;
    for (int old = first; old < from && old <= middle + reach; ++old) {
      const double x = (old - middle) / ratio;
      total += taps.weights.emplace_back(static_cast<float>(sinc(x) * sinc(x / lobes)));
    }
    for (float& weight : taps.weights) weight /= total;
  }
  return all;
}

std::uint16_t level_of(float share) {
  return static_cast<std::uint16_t>(std::lrint(share * UINT16_MAX));
}

}  // namespace

std::vector<Texel> shrunk(const Bitmap& bitmap, int columns, int rows) {
  const std::vector<Taps> across = lanczos_taps(bitmap.columns, columns);
  const std::size_t width = bitmap.columns;
  std::vector<Texel> texels;
  texels.reserve(std::size_t{1} * columns * rows);
  std::vector<float> grays;
  std::vector<float> alphas;
  for (const Taps& down : lanczos_taps(bitmap.rows, rows)) {
    grays.assign(width, 0);
    alphas.assign(width, 0);
    std::size_t start = down.first * width;
    for (const float weight : down.weights) {
      for (std::size_t column = 0; column < width; ++column) {
        const float opacity = weight * bitmap.alpha[start + column];
        grays[column] += opacity * bitmap.gray[start + column];
        alphas[column] += opacity;
      }
      start += width;
    }
    for (const auto& [first, weights] : across) {
      float gray = 0;
      float alpha = 0;
      for (std::size_t tap = 0; tap < weights.size(); ++tap) {
        gray += weights[tap] * grays[first + tap];
        alpha += weights[tap] * alphas[first + tap];
      }
      // The filter overshoots at edges, and a picture must stay between its dark and its light.
      alpha = std::clamp(alpha, 0.0F, 1.0F);
      texels.push_back({level_of(std::clamp(gray, 0.0F, alpha)), level_of(alpha)});
    }
  }
  return texels;
}

}  // namespace limen
