#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "analysis/category/fit.h"
#include "analysis/category/likelihood.h"
#include "app/commands/models/fitting.h"
#include "app/commands/setup.h"
#include "app/data/category_data.h"
#include "paradigms/gabor/paradigm.h"
#include "paradigms/gabor/parameters.h"
#include "paradigms/gabor/recovery.h"

namespace limen {
namespace {

using Models = std::vector<const CategoryModel*>;

const CategoryModel& model_named(const std::string& name) {
  return Setting::of_option("--model", name).pick(category_models());
}

/// Those that any of the models has.
Names parameter_keys(const Models& models, const CategoryDesign& design) {
  Names keys;
  for (const CategoryModel* model : models) {
    for (const std::string_view key : gabor::parameter_keys(*model, design)) {
      if (std::ranges::count(keys, key) == 0) keys.push_back(key);
    }
  }
  return keys;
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

/// What --responses says, or what the models leave no choice in.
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

std::vector<Job::Parameter> parameters_of(const CategoryProblem& problem) {
  const std::vector<Interval> ranges = problem.model->listed(problem.prior, problem.design);
  std::vector<Job::Parameter> parameters;
  for (const std::string& name : problem.model->parameter_names(problem.design)) {
    const bool by_condition =
        name.starts_with("sigma[") ||
        (name.starts_with("k[") && problem.model->kind == CategoryModel::Kind::by_condition);
    const bool informed =
        !by_condition ||
        std::ranges::count(problem.trials, std::stoi(name.substr(name.find('[') + 1)) - 1,
                           &CategoryTrial::condition) > 0;
    // Several boundaries have limits on their steps, and not on themselves.
    const bool stepped =
        (name.starts_with("k[") || name.starts_with("m[")) && problem.design.responses > 2;
    parameters.push_back(
        {name, informed, stepped ? std::nullopt : std::optional(ranges[parameters.size()])});
  }
  return parameters;
}

Job job_for(const std::string& observer, const CategoryProblem& problem) {
  const CategoryDesign& design = problem.design;
  std::string key = fmt::format("{} {} {} {}", category_fit_version, design.conditions,
                                design.responses, fmt::join(design.category_sds, " "));
  for (const Interval range : problem.model->listed(problem.prior, design))
    key += fmt::format(" {} {}", range.low, range.high);
  for (const CategoryTrial& trial : problem.trials) {
    key += fmt::format("\n{} {} {} {}", trial.condition, trial.orientation, trial.response,
                       trial.repeats);
  }
  return {observer,
          problem.model->name,
          design.responses == 2 ? "choice" : "confidence",
          parameters_of(problem),
          problem.settings,
          digest_of(key),
          [problem] { return fit_category_model(problem); }};
}

void add_jobs(std::vector<Job>& jobs, const FittingOptions& options, const Models& models,
              const std::string& observer, const CategoryDesign& design,
              const std::vector<CategoryTrial>& trials) {
  const Setting priors = read_priors(options, models, design);
  for (const CategoryModel* model : models) {
    CategoryPrior prior = gabor::read_prior(priors, *model, design, default_prior(*model, design));
    if (const Setting* own = priors.find(model->name))
      prior = gabor::read_prior(*own, *model, design, prior);
    jobs.push_back(job_for(observer, {model, design, prior, trials, sampler_settings(options)}));
  }
}

std::vector<FitBatch::Evaluation> evaluate(const Setting& given, const CategoryData& data,
                                           const Models& models) {
  std::vector<FitBatch::Evaluation> evaluations;
  for (const auto& [id, design, trials] : data.observers) {
    given.allow(parameter_keys(models, design));
    for (const CategoryModel* model : models) {
      for (const std::string_view key : gabor::parameter_keys(*model, design)) {
        if (!key.starts_with("lapse")) static_cast<void>(given[key]);
      }
      evaluations.push_back(
          {id, model->name, trials.size(),
           CategoryLikelihood(*model, design, trials)
               .log_likelihood(gabor::read_parameters(given, *model, design, {}))});
    }
  }
  return evaluations;
}

void refuse_tracking_options(const FittingOptions& options) {
  refuse_options("Gabor", {{"--exponent", options.exponent.has_value()},
                           {"--rule", options.rule.has_value()}});
}

}  // namespace

CategoryData category_data_for(const FitOptions& options, const Responses& responses) {
  return category_data(
      responses, selection_from(options),
      {options.observers, options.conditions, wants_confidence(options), options.confidence_levels,
       options.category_sds, options.drop_missing, options.pool});
}

FitBatch category_fits(const FitOptions& options) {
  return category_fits(
      options,
      category_data_for(options, read_responses(options.data, {Reading::Purpose::fit,
                                                               options.columns, options.where})));
}

FitBatch category_fits(const FitOptions& options, const CategoryData& data) {
  refuse_tracking_options(options);
  const Models models = choose_models(options, data.with_confidence);
  FitBatch batch{.models = models.size(),
                 .description = data.with_confidence ? "choice and confidence" : "choice only",
                 .facts = {{"responses", data.with_confidence ? "confidence" : "choice"}},
                 .lists = {{"conditions", data.conditions}},
                 .notes = data.notes,
                 .warnings = data.warnings};
  if (options.priors) batch.notes.push_back("The priors are not the paper's: " + *options.priors);
  if (options.at) {
    batch.evaluations = evaluate(Setting::parse(inline_or_file("--at", *options.at)), data, models);
    return batch;
  }
  for (const auto& [id, design, trials] : data.observers)
    add_jobs(batch.jobs, options, models, id, design, trials);
  if (data.conditions.size() < 2) return batch;
  std::vector<std::string> names(data.conditions.size());
  std::ranges::transform(data.conditions, names.begin(), text_of);
  batch.description += fmt::format("; conditions {}", fmt::join(names, ", "));
  batch.shift = {"free", "boundary_shift", "k[1]", fmt::format("k[{}]", names.size()),
                 fmt::format("Boundary of free, condition {} - {}", names.back(), names.front())};
  return batch;
}

RecoveryBatch category_recovery(const RecoverOptions& options, const Protocol& protocol) {
  refuse_tracking_options(options);
  const gabor::Design& design = gabor::design_of(protocol);
  design.require_nested_categories({protocol.source.name});
  const auto answers = static_cast<int>(gabor::test_task(protocol).outline().answers);
  const bool with_confidence = wants_confidence(options).value_or(answers > 2);
  if (with_confidence && answers == 2)
    throw InputError({"--responses"}, "the protocol asks for no confidence",
                     "Leave the option out");
  const int responses = with_confidence ? answers : 2;
  const Models models = choose_models(options, with_confidence);
  const Setting typical =
      Setting::parse(inline_or_file("--params", options.parameters.value_or("{}")));
  Names names;
  for (const CategoryModel* model : models) names.push_back(model->name);
  typical.allow(names);

  RecoveryBatch batch{.models = models.size()};
  const CategoryDesign fitted = design.for_models(responses);
  for (const CategoryModel* model : models) {
    const CategoryParameters centre =
        gabor::typical_parameters(*model, fitted, typical.find(model->name));
    for (int number = 1; number <= options.observers; ++number) {
      const std::string id = fmt::format("{}-{}", model->name, number);
      const auto [truth, trials] =
          gabor::synthesise(protocol, *model, centre, responses, {options.seed, id});
      batch.truths.push_back(model->listed(truth, fitted));
      add_jobs(batch.jobs, options, models, id, fitted, trials);
    }
  }
  return batch;
}

}  // namespace limen
