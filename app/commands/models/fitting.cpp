#include "app/commands/models/fitting.h"

#include <fmt/format.h>

#include <cmath>

namespace limen {
namespace {

/// The parameters whose whole 95% interval is close to an upper limit, or for noise to either.
std::vector<std::string> pressed_parameters(const Job& job, const FitSummary& fit) {
  std::vector<std::string> pressed;
  for (std::size_t index = 0; index < job.parameters.size(); ++index) {
    const Job::Parameter& parameter = job.parameters[index];
    if (!parameter.limits) continue;
    const auto share = [&, range = *parameter.limits](double value) {
      return parameter.name.starts_with("sigma")
                 ? std::log(value / range.low) / std::log(range.high / range.low)
                 : (value - range.low) / (range.high - range.low);
    };
    const Estimate& found = fit.parameters[index].quantiles;
    const bool lower_limit_binds = parameter.limits->low != 0;
    // The top of the interval must be at the limit, and not merely near it.
    if ((share(found.low) > 0.8 && share(found.high) > 0.995) ||
        (lower_limit_binds && share(found.high) < 0.2 && share(found.low) < 0.005))
      pressed.push_back(parameter.name);
  }
  return pressed;
}

void add_list(std::vector<std::string>& warnings, std::string_view sentence,
              const std::vector<std::string>& fits) {
  if (!fits.empty()) warnings.push_back(fmt::format("{}: {}.", sentence, fmt::join(fits, "; ")));
}

}  // namespace

SamplerSettings sampler_settings(const FittingOptions& options) {
  SamplerSettings settings{.seed = options.seed};
  settings.most_gradients = options.most_gradients.value_or(settings.most_gradients);
  return settings;
}

std::vector<std::string> warnings_of(const std::vector<Job>& jobs,
                                     const std::vector<FitSummary>& fits) {
  std::vector<std::string> warnings;
  std::vector<std::string> doubtful;
  std::vector<std::string> divergent;
  std::vector<std::string> pressed;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const std::string name =
        fmt::format("{} on observer {}", jobs[index].model, jobs[index].observer);
    if (const Diagnostics& found = fits[index].diagnostics; !found.pass()) {
      warnings.push_back(
          fmt::format("{} did not converge: R-hat {:.3f}, bulk ESS {:.0f}, tail ESS {:.0f}. Do not "
                      "rely on it; raise --max-gradients, or narrow --priors.",
                      name, found.rhat, found.ess_bulk, found.ess_tail));
    }
    if (const std::size_t count = Loo(fits[index].scores).unreliable; count > 0)
      doubtful.push_back(fmt::format("{} ({})", name, count));
    if (const std::size_t percent = 100 * fits[index].divergences / fits[index].draws; percent >= 5)
      divergent.push_back(fmt::format("{} ({}%)", name, percent));
    if (const auto names = pressed_parameters(jobs[index], fits[index]); !names.empty())
      pressed.push_back(fmt::format("{} ({})", name, fmt::join(names, ", ")));
  }
  add_list(warnings,
           "Some posteriors press against a limit of the prior; check the data, or widen --priors",
           pressed);
  add_list(warnings, "Many trajectories diverged, so the tails of these posteriors may be thin",
           divergent);
  add_list(warnings,
           "Some trials have a Pareto k above 0.7, and their share of the LOO is uncertain",
           doubtful);
  return warnings;
}

}  // namespace limen
