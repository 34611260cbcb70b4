#include "analysis/psychometric/posterior.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference/importance.h"
#include "analysis/inference/sampler.h"

namespace limen {
namespace {

/// Each coordinate is the logit of a parameter's place in its range.
class Posterior : public Density {
 public:
  Posterior(const Parametrisation& parameters, std::vector<double> centre)
      : parameters_(parameters), centre_(std::move(centre)), values_(centre_.size()) {}

  [[nodiscard]] std::vector<Interval> walls() const override {
    return std::vector<Interval>(centre_.size(), {-30, 30});
  }

  [[nodiscard]] std::vector<Interval> starts() const override {
    std::vector<Interval> starts(centre_.size());
    for (std::size_t index = 0; index < starts.size(); ++index)
      starts[index] = {centre_[index] - reach(index), centre_[index] + reach(index)};
    return starts;
  }

  [[nodiscard]] double reach(std::size_t index) const {
    const auto [low, high] = parameters_.range(index);
    return parameters_.kind(index) == Parametrisation::location
               ? 2 * inner_span(parameters_.tested(index)) / (high - low)
               : 1;
  }

  double log_density(std::span<const double> point, std::span<double> gradient) override {
    report(point, values_);
    std::ranges::fill(gradient, 0);
    double sum = parameters_.log_likelihood(values_, gradient);
    for (std::size_t index = 0; index < point.size(); ++index) {
      const auto [low, high] = parameters_.range(index);
      const double share = (values_[index] - low) / (high - low);
      // Beta(1, 10) for the lapse rate and Beta(1, 4) for the overdispersion. The rest are uniform.
      const auto kind = parameters_.kind(index);
      const double power = kind == Parametrisation::lapse && !parameters_.model().lapse_range ? 9
                           : kind == Parametrisation::dispersion                              ? 3
                                                                                              : 0;
      const double kept = power > 0 ? 1 - values_[index] : 1;
      sum += std::log(share * (1 - share) * (power > 0 ? std::pow(kept, power) : 1));
      if (!gradient.empty())
        gradient[index] =
            (gradient[index] - power / kept) * (high - low) * share * (1 - share) + 1 - 2 * share;
    }
    return sum;
  }

  void report(std::span<const double> point, std::span<double> values) override {
    for (std::size_t index = 0; index < point.size(); ++index) {
      const auto [low, high] = parameters_.range(index);
      values[index] = low + (high - low) / (1 + std::exp(-point[index]));
    }
  }

 private:
  const Parametrisation& parameters_;
  std::vector<double> centre_, values_;
};

std::vector<double> coordinates_of(const Parametrisation& parameters,
                                   std::span<const Curve> curves) {
  std::vector<double> point(parameters.size());
  for (std::size_t group = 0; group < curves.size(); ++group)
    parameters.set(group, curves[group], point);
  for (std::size_t index = 0; index < point.size(); ++index) {
    const auto [low, high] = parameters.range(index);
    const double share = std::clamp((point[index] - low) / (high - low), 0.05, 0.95);
    point[index] = std::log(share / (1 - share));
  }
  return point;
}

}  // namespace

// One group has five parameters at most, where importance sampling is many times quicker than a
// chain.
CurvePosterior curve_posterior(const PsychometricModel& model, std::span<const Counts> groups,
                               std::span<const Curve> start) {
  const Parametrisation parameters(model, groups, true);
  const std::vector<double> centre = coordinates_of(parameters, start);
  CurvePosterior result{.curves = std::vector<std::vector<Curve>>(groups.size())};
  std::vector<double> values(centre.size());
  const auto add = [&](double weight) {
    for (std::size_t group = 0; group < groups.size(); ++group)
      result.curves[group].push_back(parameters.curve(group, values));
    result.correlations.push_back(parameters.correlation(0, values));
    result.weights.push_back(weight);
  };
  if (groups.size() == 1) {
    Posterior density(parameters, centre);
    std::vector<double> scales(centre.size());
    for (std::size_t index = 0; index < scales.size(); ++index)
      scales[index] = density.reach(index) / 2;
    const WeightedPoints found = sample_by_importance(
        [&](std::span<const double> point) { return density.log_density(point, {}); }, centre,
        scales);
    for (std::size_t draw = 0; draw < found.points.size(); ++draw) {
      density.report(found.points[draw], values);
      add(found.weights[draw]);
    }
    result.reliable = found.effective_size >= 400;
    if (result.reliable) return result;
    result = {.curves = {{}}};
  }
  const Sample drawn = sample([&] { return std::make_unique<Posterior>(parameters, centre); },
                              {.most_gradients = 500'000});
  for (std::size_t draw = 0; draw < drawn.transitions.size(); ++draw) {
    for (std::size_t index = 0; index < values.size(); ++index)
      values[index] = drawn.draws[index][draw];
    add(1);
  }
  result.reliable = drawn.converged();
  return result;
}

}  // namespace limen
