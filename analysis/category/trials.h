#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace limen {

/// What a category model needs to know of an experiment.
struct CategoryDesign {
  int conditions = 3;
  /// Twice the number of confidence levels, or 2 for a choice alone.
  int responses = 8;
  /// Of the two categories, in degrees: the narrow one first. Both are centred on 0.
  std::array<double, 2> category_sds{3, 12};
};

struct CategoryTrial {
  /// From 0.
  int condition = 0;
  double orientation = 0;
  /// From 0, sure category 1, up to sure category 2.
  int response = 0;
  /// Whether the previous trial had the same response.
  bool repeats = false;
};

/// Trials laid out for SIMD. Those of a batch share a condition and a response, and so all their
/// parameters.
struct Batches {
  /// Small enough for a batch's working arrays to stay in cache, and its sums to keep in floats.
  static constexpr std::size_t most_trials = 512;
  static constexpr std::size_t padding = 16;

  struct Batch {
    int condition, response;
    /// Into the arrays. The size is padded.
    std::size_t first, size;
  };

  explicit Batches(const std::vector<CategoryTrial>& trials);

  std::vector<Batch> batches;
  /// |s|, and |sin(πs / 90)|.
  std::vector<float> tilt, obliqueness;
  /// Each is 0 or 1. Padding is not present.
  std::vector<float> repeats, present;
  /// For each trial, its index in the arrays.
  std::vector<std::size_t> places;
};

/// How much of `psi` the noise has at this orientation.
double obliqueness_of(double orientation);

}  // namespace limen
