#pragma once

#include <optional>

namespace limen {

/// A running mean, by Welford's method.
class Mean {
 public:
  /// A missing value is not counted.
  void add(std::optional<double> value);

  [[nodiscard]] int count() const { return count_; }
  [[nodiscard]] std::optional<double> value() const;
  /// 0 with fewer than two values.
  [[nodiscard]] double sd() const;
  /// Needs two values.
  [[nodiscard]] std::optional<double> standard_error() const;

 private:
  int count_ = 0;
  double mean_ = 0, sum_of_squares_ = 0;
};

}  // namespace limen
