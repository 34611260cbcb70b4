#include "analysis/tracking/deviation_axis.h"

#include <algorithm>
#include <cmath>

namespace limen::tracking {

std::vector<double> deviations_from(double least) {
  constexpr int steps = 61;
  std::vector<double> axis{0};
  for (int step = 0; step <= steps; ++step)
    axis.push_back(least * std::pow(180 / least, 1.0 * step / steps));
  return axis;
}

const std::vector<double>& deviation_axis(const Condition& condition) {
  static const std::vector<double> any = deviations_from(0.2);
  return condition.known_deviations.empty() ? any : condition.known_deviations;
}

AxisPlace::AxisPlace(std::span<const double> axis, double deviation)
    : above_(std::lower_bound(axis.begin(), axis.end() - 1, deviation) - axis.begin()) {
  below_ = std::max<std::ptrdiff_t>(0, above_ - 1);
  share_ = above_ > 0 ? (deviation - axis[below_]) / (axis[above_] - axis[below_]) : 0;
}

}  // namespace limen::tracking
