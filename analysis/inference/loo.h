#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace limen {

/// How well a posterior predicts one observation that it has not seen.
struct LeftOut {
  /// The log predictive density without the observation, and with it.
  double elpd = 0, fitted = 0;
  /// Of the importance weights' tail. Above 0.7, `elpd` is not to be trusted.
  double pareto_k = 0;
};

/// By Pareto-smoothed importance sampling (Vehtari, Gelman & Gabry 2017), from the observation's
/// probability under each of 25 or more draws, which this reorders. It takes the draws as
/// independent.
LeftOut leave_out(std::span<float> chances);

/// Sums over the observations.
struct Loo {
  explicit Loo(std::span<const LeftOut> observations);

  double elpd = 0, standard_error = 0, effective_parameters = 0;
  double greatest_k = 0;
  std::size_t unreliable = 0;
};

struct Estimate {
  double median = 0;
  /// A 95% interval.
  double low = 0, high = 0;
};

/// A difference in elpd below this may be no more than the Monte Carlo error of converged fits.
inline constexpr double loo_resolution = 0.2;

/// The gain in elpd of one model over another on the same observations, with a normal interval.
Estimate gain(std::span<const LeftOut> model, std::span<const LeftOut> against);

}  // namespace limen
