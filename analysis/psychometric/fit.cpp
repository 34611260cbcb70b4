#include "analysis/psychometric/fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "analysis/inference/importance.h"
#include "analysis/parallel.h"
#include "analysis/psychometric/maximum.h"
#include "analysis/psychometric/posterior.h"

namespace limen {
namespace {

constexpr std::array members{&Curve::location, &Curve::spread, &Curve::guess, &Curve::lapse};

Count total_of(const Counts& counts) {
  Count total;
  for (const Count& count : counts)
    total = {total.level + count.level * count.trials, total.yes + count.yes,
             total.trials + count.trials};
  total.level /= total.trials;
  return total;
}

std::optional<std::string_view> obstacle(const Counts& counts, const Maximum& alone) {
  const Count total = total_of(counts);
  Curve flat = alone.curves.front();
  flat.guess = 1.0 * total.yes / total.trials;
  flat.lapse = 1 - flat.guess;
  // A one-sided test at 5%.
  if (2 * (alone.log_likelihood - log_likelihood(counts, flat, 0)) > 2.7) return std::nullopt;
  return "the responses do not clearly rise with the level, between these asymptotes";
}

void add_warnings(CurveFit& fit, const Counts& counts) {
  const auto [lowest, highest] = std::ranges::minmax(counts, {}, &Count::level);
  const auto tested = [low = lowest.level, high = highest.level](double level) {
    return low <= level && level <= high;
  };
  const auto inside = [](const Estimated& value) {
    return value.posterior.low <= value.best && value.best <= value.posterior.high;
  };
  const auto warn = [&](const std::string& text) {
    if (std::ranges::count(fit.warnings, text) == 0) fit.warnings.push_back(text);
  };
  if (!tested(fit.curve.location)) warn("the location is outside the tested levels");
  for (std::size_t index = 0; index < members.size(); ++index) {
    // An interval never quite reaches a rate of 0.
    if (inside(fit.parameters[index]) || (index >= 2 && fit.parameters[index].best < 1e-6))
      continue;
    warn("the best " + std::string(parameter_names(*fit.curve.function)[index]) +
         " is outside its own interval");
  }
  for (const CurveFit::Threshold& threshold : fit.thresholds) {
    if (std::isinf(threshold.level.best)) {
      warn("the fitted curve never reaches a percentage that was asked for");
      continue;
    }
    if (!tested(threshold.level.best)) warn("a threshold is outside the tested levels");
    if (!(threshold.level.posterior.high - threshold.level.posterior.low <
          highest.level - lowest.level))
      warn("a threshold's interval is wider than the tested levels");
    if (!inside(threshold.level)) warn("a threshold is outside its own interval");
  }
  const auto on_the_rise = [&](const Count& count) {
    return fit.curve.level_of_share(0.01) < count.level &&
           count.level < fit.curve.level_of_share(0.99);
  };
  const auto first = std::ranges::find_if(counts, on_the_rise);
  if (std::none_of(first, counts.end(), [&](const Count& count) {
        return on_the_rise(count) && count.level != first->level;
      })) {
    warn("fewer than two levels lie on the rise, so the data do not fix its steepness");
  }
  if (fit.goodness && fit.goodness->p < 0.01) warn("the curve fits badly");
}

CurveFit describe(const PsychometricRequest& request, const Counts& counts, const Curve& best,
                  const CurvePosterior& posterior, std::size_t group, int parameters) {
  const auto estimate = [&](const auto& quantity) {
    std::vector<double> values(posterior.weights.size());
    std::ranges::transform(posterior.curves[group], values.begin(), quantity);
    return Estimated{std::invoke(quantity, best), weighted_quantiles(values, posterior.weights)};
  };
  CurveFit fit{.curve = best,
               .correlation = weighted_quantiles(posterior.correlations, posterior.weights),
               .deviance = deviance(counts, best),
               .goodness = goodness_of_fit(counts, best, parameters)};
  std::ranges::transform(members, fit.parameters.begin(), estimate);
  if (request.chances.empty()) {
    fit.thresholds.push_back({(1 + best.guess - best.lapse) / 2, estimate([](const Curve& curve) {
                                return curve.level_of_share(0.5);
                              }),
                              !request.model.lapse || !request.model.guess});
  }
  for (const double chance : request.chances)
    fit.thresholds.push_back(
        {chance, estimate([&](const Curve& curve) { return curve.level_at(chance); })});
  const auto [lowest, highest] = std::ranges::minmax(counts, {}, &Count::level);
  constexpr int steps = 60;
  for (int step = 0; request.with_bands && step <= steps; ++step) {
    const double level =
        best.function->by_ratio
            ? lowest.level * std::pow(highest.level / lowest.level, 1.0 * step / steps)
            : std::lerp(lowest.level, highest.level, 1.0 * step / steps);
    const Estimate chance =
        estimate([&](const Curve& curve) { return curve.chance_at(level); }).posterior;
    fit.band.push_back({level, chance.low, chance.high});
  }
  add_warnings(fit, counts);
  if (!posterior.reliable)
    fit.warnings.emplace_back("the posterior did not converge, so the intervals are rough");
  return fit;
}

}  // namespace

std::array<std::string_view, 4> parameter_names(const PsychometricFunction& function) {
  return {"location", function.spread_name, "guess", "lapse"};
}

std::optional<std::string_view> plain_obstacle(const Counts& counts) {
  const Count total = total_of(counts);
  if (total.yes == total.trials) return "every response is yes, or correct";
  if (total.yes == 0) return "every response is no, or wrong";
  if (std::ranges::count(counts, counts.front().level, &Count::level) == std::ssize(counts))
    return "only one level was tested";
  // By rank, which one far level cannot sway.
  Counts sorted = counts;
  std::ranges::stable_sort(sorted, {}, &Count::level);
  double trend = 0;
  double below = 0;
  for (auto first = sorted.begin(); first != sorted.end();) {
    const auto end = std::ranges::upper_bound(sorted, first->level, {}, &Count::level);
    const Count here = total_of({std::exchange(first, end), end});
    trend += here.yes * (below + (here.trials - total.trials) / 2.0);
    below += here.trials;
  }
  if (trend < 0) return "the responses fall as the level rises";
  return std::nullopt;
}

std::vector<GroupResult> fit_curves(const PsychometricRequest& request,
                                    std::span<const Counts> groups) {
  const PsychometricModel& model = request.model;
  const bool joint = groups.size() > 1 && model.shared != PsychometricModel().shared;
  std::vector<GroupResult> results(groups.size());
  for_each_in_parallel(groups.size(), [&](std::size_t group) {
    const std::span<const Counts> own = groups.subspan(group, 1);
    std::optional<std::string_view> cause = plain_obstacle(own.front());
    const Maximum alone = cause ? Maximum{} : maximise(model, own);
    if (!cause) cause = obstacle(own.front(), alone);
    results[group].cause = cause.value_or("");
    if (cause || joint) return;
    CurvePosterior posterior;
    in_isolation([&] { posterior = curve_posterior(model, own, alone.curves); });
    results[group].fit =
        describe(request, own.front(), alone.curves.front(), posterior, 0, alone.parameters);
  });
  std::vector<Counts> usable;
  for (std::size_t group = 0; joint && group < groups.size(); ++group) {
    if (results[group].cause.empty()) usable.push_back(groups[group]);
  }
  if (usable.empty()) return results;
  const Maximum together = maximise(model, usable);
  const CurvePosterior posterior = curve_posterior(model, usable, together.curves);
  const auto own_parameters =
      static_cast<int>(std::lround(together.parameters / static_cast<double>(usable.size())));
  std::size_t next = 0;
  for (GroupResult& result : results) {
    if (!result.cause.empty()) continue;
    result.fit =
        describe(request, usable[next], together.curves[next], posterior, next, own_parameters);
    ++next;
  }
  return results;
}

std::vector<Difference> test_differences(const PsychometricModel& model,
                                         std::span<const Counts> groups) {
  const Maximum full = maximise(model, groups);
  std::vector<Difference> differences;
  const auto test = [&](std::string_view name, const std::array<bool, 4>& shared) {
    PsychometricModel narrower = model;
    narrower.shared = shared;
    const int df =
        full.parameters - static_cast<int>(Parametrisation(narrower, groups, false).size());
    if (df == 0 || (name == "any" && differences.size() == 1 && df == differences.front().test.df))
      return;
    differences.push_back(
        {name,
         chi_square(2 * (full.log_likelihood - maximise(narrower, groups).log_likelihood), df)});
  };
  for (std::size_t index = 0; index < 2; ++index) {
    std::array<bool, 4> shared = model.shared;
    shared[index] = true;
    test(parameter_names(*model.function)[index], shared);
  }
  test("any", {true, true, true, true});
  return differences;
}

}  // namespace limen
