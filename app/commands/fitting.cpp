#include "app/commands/fitting.h"

#include <fmt/format.h>

#include <algorithm>

#include "paradigms/gabor/parameters.h"

namespace limen {
namespace {

const CategoryModel& model_named(const std::string& name) {
  return Setting::of_option("--model", name).pick(category_models());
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

Setting read_for_models(const std::string& option, const std::string& text, const Models& models,
                        const CategoryDesign& design) {
  Setting given = Setting::parse(inline_or_file(option, text));
  Names keys;
  for (const CategoryModel* model : models) {
    for (const std::string_view key : gabor::parameter_keys(*model, design)) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  given.allow(keys);
  return given;
}

void add_jobs(std::vector<Job>& jobs, const FittingOptions& options, const Models& models,
              const std::string& observer, const CategoryDesign& design,
              const std::vector<CategoryTrial>& trials) {
  const Setting priors = read_for_models("--priors", options.priors.value_or("{}"), models, design);
  SamplerSettings settings{.seed = options.seed};
  settings.most_gradients = options.most_gradients.value_or(settings.most_gradients);
  for (const CategoryModel* model : models) {
    jobs.push_back(
        {observer, {model, design, gabor::read_prior(priors, *model, design), trials, settings}});
  }
}

std::vector<std::string> warnings_of(const std::vector<Job>& jobs,
                                     const std::vector<FitSummary>& fits) {
  std::vector<std::string> warnings;
  std::vector<std::string> doubtful;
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
  }
  if (!doubtful.empty()) {
    warnings.push_back(fmt::format(
        "Some trials have a Pareto k above 0.7, and their share of the LOO is uncertain: {}.",
        fmt::join(doubtful, ", ")));
  }
  return warnings;
}

}  // namespace limen
