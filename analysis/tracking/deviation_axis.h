#pragma once

#include <span>
#include <vector>

#include "analysis/tracking/condition.h"

namespace limen::tracking {

/// 63 deviations: 0, and then from the least to 180 degrees in equal ratios.
std::vector<double> deviations_from(double least);

/// The deviations at which a condition is tabulated: those that its block has or, where any can
/// occur, those from 0.2 degrees, which are close enough to join by straight lines.
const std::vector<double>& deviation_axis(const Condition& condition);

/// A deviation's place between two neighbours on an axis.
class AxisPlace {
 public:
  AxisPlace(std::span<const double> axis, double deviation);

  template <class Values>
  [[nodiscard]] double in(const Values& values) const {
    return (1 - share_) * values[below_] + share_ * values[above_];
  }

 private:
  std::ptrdiff_t below_, above_;
  double share_;
};

}  // namespace limen::tracking
