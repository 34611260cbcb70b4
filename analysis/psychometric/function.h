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
  /// The offset at which F is `share`, when the spread is 1.
  double (*unit_offset)(double share);

  /// x − location, or the natural log of their ratio.
  [[nodiscard]] double offset(double x, double location) const;
  /// By how much a spread stretches the offsets: a scale as it is, and a slope by its reciprocal.
  /// This also undoes itself.
  [[nodiscard]] double stretch(double spread) const {
    return spread_name == "scale" ? spread : 1 / spread;
  }
};

/// One psychometric function, with all its parameters.
struct Curve {
  const PsychometricFunction* function = nullptr;
  double location = 0, spread = 1, guess = 0, lapse = 0;

  [[nodiscard]] double chance_at(double level) const;
  /// Where F is `share`.
  [[nodiscard]] double level_of_share(double share) const;
  /// Where the chance of a 1 is `chance`: an infinity, if that is beyond an asymptote.
  [[nodiscard]] double level_at(double chance) const;
};

std::span<const PsychometricFunction> psychometric_functions();

}  // namespace limen
