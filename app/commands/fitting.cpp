#include "app/commands/fitting.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "paradigms/gabor/parameters.h"

namespace limen {
namespace {

const CategoryModel& model_named(const std::string& name) {
  return Setting::of_option("--model", name).pick(category_models());
}

/// Parameters at the top apply to every model, and those under a model's name to that one.
Setting read_priors(const FittingOptions& options, const Models& models,
                    const CategoryDesign& design) {
  Setting given = Setting::parse(inline_or_file("--priors", options.priors.value_or("{}")));
  Names keys = parameter_keys(models, design);
  std::map<std::string_view, std::set<int>> units;
  for (const CategoryModel* model : models) {
    keys.push_back(model->name);
    if (const Setting* own = given.find(model->name))
      own->allow(gabor::parameter_keys(*model, design));
    units["k"].insert(model->kind == CategoryModel::Kind::bayes ? 1 : 0);
    if (model->power > 0) units["m"].insert(model->power);
  }
  given.allow(keys);
  for (const auto& [key, kinds] : units) {
    if (kinds.size() < 2 || given.find(key) == nullptr) continue;
    given[key].refuse("these models have it in different units",
                      fmt::format("Give it by model, as in {{linear: {{{}: ...}}}}", key));
  }
  return given;
}

/// The parameters whose whole 95% interval is close to an upper limit, or for noise to either.
std::vector<std::string> pressed_parameters(const CategoryProblem& problem, const FitSummary& fit) {
  const std::vector<std::string> names = problem.model->parameter_names(problem.design);
  const std::vector<Interval> ranges = problem.model->listed(problem.prior, problem.design);
  std::vector<std::string> pressed;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const std::string& name = names[index];
    if ((name.starts_with("k[") || name.starts_with("m[")) && problem.design.responses > 2)
      continue;
    const auto share = [&, range = ranges[index]](double value) {
      return name.starts_with("sigma")
                 ? std::log(value / range.low) / std::log(range.high / range.low)
                 : (value - range.low) / (range.high - range.low);
    };
    const Estimate& found = fit.parameters[index].quantiles;
    const bool lower_limit_binds = ranges[index].low != 0;
    // The top of the interval must be at the limit, and not merely near it.
    if ((share(found.low) > 0.8 && share(found.high) > 0.995) ||
        (lower_limit_binds && share(found.high) < 0.2 && share(found.low) < 0.005))
      pressed.push_back(name);
  }
  return pressed;
}

void add_list(std::vector<std::string>& warnings, std::string_view sentence,
              const std::vector<std::string>& fits) {
  if (!fits.empty()) warnings.push_back(fmt::format("{}: {}.", sentence, fmt::join(fits, "; ")));
}

}  // namespace

std::optional<bool> wants_confidence(const FittingOptions& options) {
  if (options.responses)
    return Setting::of_option("--responses", *options.responses).one_of({"choice", "confidence"}) ==
           1;
  if (options.models.size() == 1 && !model_named(options.models.front()).can_give(8)) return false;
  return std::nullopt;
}

Models choose_models(const FittingOptions& options, bool with_confidence) {
  const auto applies = [&](const CategoryModel& model) {
    return model.can_give(with_confidence ? 8 : 2);
  };
  Models models;
  for (const std::string& name : options.models) {
    const CategoryModel& model = model_named(name);
    if (!applies(model))
      throw InputError({"--model"}, fmt::format("{} has no confidence", model.name),
                       "Add --responses choice, or leave it out");
    if (std::ranges::count(models, &model) == 0) models.push_back(&model);
  }
  for (const CategoryModel& model : category_models()) {
    if (options.models.empty() && applies(model)) models.push_back(&model);
  }
  return models;
}

Names parameter_keys(const Models& models, const CategoryDesign& design) {
  Names keys;
  for (const CategoryModel* model : models) {
    for (const std::string_view key : gabor::parameter_keys(*model, design)) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  return keys;
}

void add_jobs(std::vector<Job>& jobs, const FittingOptions& options, const Models& models,
              const std::string& observer, const CategoryDesign& design,
              const std::vector<CategoryTrial>& trials) {
  const Setting priors = read_priors(options, models, design);
  SamplerSettings settings{.seed = options.seed};
  settings.most_gradients = options.most_gradients.value_or(settings.most_gradients);
  for (const CategoryModel* model : models) {
    CategoryPrior prior = gabor::read_prior(priors, *model, design, default_prior(*model, design));
    if (const Setting* own = priors.find(model->name))
      prior = gabor::read_prior(*own, *model, design, prior);
    jobs.push_back({observer, {model, design, prior, trials, settings}});
  }
}

std::vector<std::string> warnings_of(const std::vector<Job>& jobs,
                                     const std::vector<FitSummary>& fits) {
  std::vector<std::string> warnings;
  std::vector<std::string> doubtful;
  std::vector<std::string> divergent;
  std::vector<std::string> pressed;
  for (std::size_t index = 0; index < jobs.size(); ++index) {
    const std::string name =
        fmt::format("{} on observer {}", jobs[index].problem.model->name, jobs[index].observer);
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
    if (const auto names = pressed_parameters(jobs[index].problem, fits[index]); !names.empty())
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
