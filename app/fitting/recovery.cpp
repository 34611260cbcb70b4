#include "app/fitting/recovery.h"

#include <algorithm>
#include <cmath>

#include "analysis/statistics/group.h"
#include "analysis/statistics/mean.h"

namespace limen {
namespace {

struct Tally {
  Mean truth, estimate, error, square_error, covered;

  void add(double true_value, const Marginal& found) {
    truth.add(true_value);
    estimate.add(found.mean);
    error.add(found.mean - true_value);
    square_error.add(std::pow(found.mean - true_value, 2));
    covered.add(found.quantiles.low <= true_value && true_value <= found.quantiles.high ? 1 : 0);
  }

  [[nodiscard]] Recovery::Parameter result(const std::string& name) const {
    Recovery::Parameter parameter{name, truth.value().value(), error.value().value(),
                                  std::sqrt(square_error.value().value())};
    if (const double spreads = truth.sd() * estimate.sd(); spreads > 0) {
      parameter.correlation =
          (std::pow(truth.sd(), 2) + std::pow(estimate.sd(), 2) - std::pow(error.sd(), 2)) /
          (2 * spreads);
    }
    parameter.coverage = covered.value().value();
    return parameter;
  }
};

}  // namespace

Recovery assess_recovery(std::span<const std::vector<double>> true_values,
                         std::span<const Job> jobs, std::span<const FitSummary> fits,
                         std::size_t truth) {
  const std::size_t models = jobs.size() / true_values.size();
  const std::vector<Job::Parameter>& parameters = jobs[truth].parameters;
  Recovery recovery{jobs[truth].model, std::vector<Recovery::Rival>(models)};
  std::vector<std::vector<double>> gains(models);
  std::vector<Tally> tallies(parameters.size());
  for (std::size_t observer = 0; observer < true_values.size(); ++observer) {
    const std::span<const FitSummary> each = fits.subspan(observer * models, models);
    ++recovery
          .rivals[std::ranges::max_element(
                      each, {}, [](const FitSummary& fit) { return Loo(fit.scores).elpd; }) -
                  each.begin()]
          .wins;
    for (std::size_t rival = 0; rival < models; ++rival)
      gains[rival].push_back(gain(each[truth].scores, each[rival].scores).median);

    for (std::size_t index = 0; index < parameters.size(); ++index)
      tallies[index].add(true_values[observer][index], each[truth].parameters[index]);
  }
  for (std::size_t index = 0; index < models; ++index) {
    const TTest test = t_test(gains[index]).value_or(TTest{});
    recovery.rivals[index] = {
        jobs[index].model, recovery.rivals[index].wins, test.mean, test.sd,
        test.mean < loo_resolution ? std::nullopt : observers_needed(gains[index])};
  }
  for (std::size_t index = 0; index < parameters.size(); ++index)
    recovery.parameters.push_back(tallies[index].result(parameters[index].name));
  return recovery;
}

}  // namespace limen
