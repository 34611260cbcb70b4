#include "analysis/psychometric/maximum.h"

#include <nlopt.h>

#include <algorithm>
#include <cmath>

#include "analysis/statistics/quantile.h"

namespace limen {
namespace {

/// The optimiser's coordinates are shares of each parameter's range.
struct Climb {
  const Parametrisation& parameters;
  std::vector<double> best;
  double height = -HUGE_VAL;

  static double evaluate(unsigned size, const double* shares, double* gradient, void* data) {
    Climb& self = *static_cast<Climb*>(data);
    std::vector<double> values(size);
    for (unsigned index = 0; index < size; ++index)
      values[index] = std::lerp(self.parameters.range(index).low, self.parameters.range(index).high,
                                shares[index]);
    const std::span<double> slopes(gradient, gradient != nullptr ? size : 0);
    std::ranges::fill(slopes, 0);
    const double found = self.parameters.log_likelihood(values, slopes);
    for (std::size_t index = 0; index < slopes.size(); ++index)
      slopes[index] *= self.parameters.range(index).high - self.parameters.range(index).low;
    if (found > self.height) {
      self.height = found;
      self.best = values;
    }
    return found;
  }

  void from(std::vector<double> point) {
    const std::unique_ptr<nlopt_opt_s, void (*)(nlopt_opt)> optimiser(
        nlopt_create(NLOPT_LD_LBFGS, static_cast<unsigned>(point.size())), nlopt_destroy);
    nlopt_set_lower_bounds1(optimiser.get(), 0);
    nlopt_set_upper_bounds1(optimiser.get(), 1);
    nlopt_set_max_objective(optimiser.get(), evaluate, this);
    nlopt_set_vector_storage(optimiser.get(), 20);
    nlopt_set_ftol_abs(optimiser.get(), 1e-11);
    nlopt_set_maxeval(optimiser.get(), 500);
    for (std::size_t index = 0; index < point.size(); ++index) {
      const auto [low, high] = parameters.range(index);
      point[index] = std::clamp((point[index] - low) / (high - low), 0.0, 1.0);
    }
    double reached = 0;
    nlopt_optimize(optimiser.get(), point.data(), &reached);
  }
};

/// Free asymptotes give the likelihood several peaks, so there is a start for each of a few widths
/// and rates, at the best of a row of locations.
std::vector<std::vector<double>> starts_for(const Parametrisation& parameters) {
  using enum Parametrisation::Kind;
  std::vector<std::vector<double>> starts;
  for (const Parametrisation::Values shares : {Parametrisation::Values{0, 2, 0.04, 0.04},
                                               {0, 0.5, 0.1, 0.1},
                                               {0, 1, 0.85, 0.3},
                                               {0, 0.2, 0.5, 0.5}}) {
    std::vector<double> best;
    double height = -HUGE_VAL;
    for (int tenths = 0; tenths <= 10; ++tenths) {
      std::vector<double> values(parameters.size());
      for (std::size_t index = 0; index < values.size(); ++index) {
        const auto kind = parameters.kind(index);
        values[index] =
            std::lerp(parameters.range(index).low, parameters.range(index).high, shares[kind]);
        if (kind == location) values[index] = quantile(parameters.tested(index), tenths / 10.0);
        if (kind == log_width)
          values[index] = std::log(shares[kind] * inner_span(parameters.tested(index)));
      }
      if (const double found = parameters.log_likelihood(values, {}); found > height) {
        height = found;
        best = values;
      }
    }
    starts.push_back(best);
  }
  return starts;
}

}  // namespace

Maximum maximise(const PsychometricModel& model, std::span<const Counts> groups) {
  const Parametrisation parameters(model, groups, false);
  std::vector<std::vector<double>> starts = starts_for(parameters);
  if (groups.size() > 1) {
    std::vector<double>& alone = starts.emplace_back(parameters.size());
    for (std::size_t group = 0; group < groups.size(); ++group)
      parameters.set(group, maximise(model, groups.subspan(group, 1)).curves.front(), alone);
  }
  Climb climb{parameters};
  for (const std::vector<double>& start : starts) climb.from(start);
  climb.from(climb.best);
  Maximum maximum{.log_likelihood = climb.height,
                  .parameters = static_cast<int>(parameters.size())};
  for (std::size_t group = 0; group < groups.size(); ++group)
    maximum.curves.push_back(parameters.curve(group, climb.best));
  return maximum;
}

}  // namespace limen
