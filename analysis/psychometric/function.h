#pragma once

#include <span>
#include <string_view>

namespace limen {

/// The rising part F of p(x) = guess + (1 − guess − lapse) · F(x).
struct PsychometricFunction {
  std::string_view name;
  /// What its second parameter is called: "scale" or "slope".
  std::string_view spread_name;
  /// Whether F depends on x / location, in which case both must be positive.
  bool by_ratio;
  /// F, given the offset of x from the location.
  double (*rise)(double offset, double spread);

  /// x − location, or the natural log of their ratio.
  [[nodiscard]] double offset(double x, double location) const;
};

std::span<const PsychometricFunction> psychometric_functions();

double normal_cdf(double z);

}  // namespace limen
