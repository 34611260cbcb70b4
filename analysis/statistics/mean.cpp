#include "analysis/statistics/mean.h"

#include <cmath>

namespace limen {

void Mean::add(std::optional<double> value) {
  if (!value) return;
  const double before = *value - mean_;
  mean_ += before / ++count_;
  sum_of_squares_ += before * (*value - mean_);
}

std::optional<double> Mean::value() const {
  if (count_ == 0) return std::nullopt;
  return mean_;
}

double Mean::sd() const { return count_ < 2 ? 0 : std::sqrt(sum_of_squares_ / (count_ - 1)); }

std::optional<double> Mean::standard_error() const {
  if (count_ < 2) return std::nullopt;
  return sd() / std::sqrt(count_);
}

}  // namespace limen
