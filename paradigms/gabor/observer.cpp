#include "paradigms/gabor/observer.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analysis/category/likelihood.h"
#include "analysis/category/prediction.h"
#include "paradigms/gabor/parameters.h"

namespace limen::gabor {
namespace {

constexpr double usual_contrast_half = 0.05;

std::vector<double> middle(const std::vector<double>& values) {
  return values.empty() ? values : std::vector{values[values.size() / 2]};
}

/// As many as `k` has room for.
int responses_in(const Setting& given, const CategoryModel& model) {
  const Setting* k = given.find("k");
  if (model.kind == CategoryModel::Kind::by_condition) return 2;
  const auto boundaries = k == nullptr   ? model.typical.k.size()
                          : k->is_list() ? k->items().size()
                                         : 1;
  if (boundaries % 2 == 0)
    given["k"].refuse("expected one value for each boundary",
                      "Give 7 for eight responses, or 1 for a choice alone");
  if (model.power > 0 && boundaries != model.typical.m.size()) static_cast<void>(given["m"]);
  return static_cast<int>(boundaries) + 1;
}

}  // namespace

int condition_of(const Values& values) {
  const auto cue = values.find("cue");
  return cue == values.end() ? 0
                             : static_cast<int>(std::ranges::find(cue_names, text_of(cue->second)) -
                                                cue_names.begin());
}

Observer::Observer(const Design& design, const CategoryModel& model, CategoryParameters parameters,
                   double contrast_half)
    : design_(design),
      model_(&model),
      parameters_(std::move(parameters)),
      contrast_half_(contrast_half) {
  if (model.kind == CategoryModel::Kind::bayes) design.require_nested_categories({"--model"});
}

Observer Observer::read(const Design& design, const CategoryModel& model, const Setting* given) {
  if (given == nullptr) return {design, model, model.typical, usual_contrast_half};
  Names keys = parameter_keys(model, {});
  keys.insert(keys.end(), {"lapse", "contrast_half"});
  given->allow(keys);
  const CategoryParameters& typical = model.typical;
  CategoryParameters parameters =
      read_parameters(*given, model, design.for_models(responses_in(*given, model)),
                      {typical.sigma, typical.psi, typical.k, typical.m, typical.sigma_d});
  if (const Setting* lapse = given->find("lapse")) parameters.lapse = lapse->number();
  if (parameters.lapse < 0 || rule_share(parameters, 2) < 0)
    (*given)["lapse"].refuse("it is out of range", "Keep it from 0 to 1 − lapse_repeat");
  const Setting* half = given->find("contrast_half");
  if (half != nullptr && (half->number() < 0 || half->number() > 1))
    half->refuse("it is not a contrast", "Give one from 0 to 1");
  return {design, model, parameters, half != nullptr ? half->number() : usual_contrast_half};
}

int Observer::responses() const {
  return model_->kind == CategoryModel::Kind::by_condition
             ? 2
             : static_cast<int>(parameters_.k.size()) + 1;
}

std::string Observer::description() const {
  return fmt::format("{} {{{}{}, contrast_half: {}}}", model_->name,
                     describe(parameters_, *model_, design_.for_models(responses())),
                     responses() > 2 ? fmt::format(", lapse: {}", parameters_.lapse) : "",
                     contrast_half_);
}

void Observer::require_able(const Task& task) const {
  const auto answers = static_cast<int>(task.outline().answers);
  if (answers == 2 || answers == responses()) return;
  throw InputError({"--model"},
                   fmt::format("this {} observer has {} responses, but a block needs {}",
                               model_->name, responses(), answers),
                   model_->can_give(answers)
                       ? fmt::format("Give k {} values in --params", answers - 1)
                       : "Use another model, or only blocks without confidence");
}

CategoryParameters for_choice_alone(const CategoryModel& model, CategoryParameters parameters) {
  if (model.kind == CategoryModel::Kind::by_condition) return parameters;
  parameters.k = middle(parameters.k);
  parameters.m = middle(parameters.m);
  return parameters;
}

// No part of the published models: without it a staircase would have nothing to find.
CategoryParameters Observer::at_contrast(std::size_t answers, double contrast) const {
  CategoryParameters parameters =
      answers == 2 ? for_choice_alone(*model_, parameters_) : parameters_;
  for (double& sigma : parameters.sigma)
    sigma *= std::hypot(1, contrast_half_ / std::max(contrast, 1e-6));
  return parameters;
}

std::vector<double> Observer::answer_chances(const Trial& trial,
                                             std::optional<std::size_t> previous_answer) const {
  return response_chances(
      *model_, design_.for_models(static_cast<int>(trial.answers.size())),
      at_contrast(trial.answers.size(), std::get<double>(trial.values.at("contrast"))),
      condition_of(trial.values), std::get<double>(trial.values.at("orientation")),
      previous_answer);
}

std::vector<Prediction> Observer::predict(const Task& task, double level) const {
  const Task::Outline outline = task.outline();
  if (responses() > 2) require_able(task);
  const int answers = std::min(responses(), static_cast<int>(outline.answers));
  std::vector<double> weights{outline.factors.empty() ? 1.0 : 0.0, 0, 0};
  for (const Factor& factor : outline.factors) {
    for (const Factor::Condition& cue : factor.conditions)
      weights[condition_of({{"cue", cue.name}})] = cue.weight;
  }
  const auto& [first, second] = design_.categories;
  const auto expected = expected_responses(
      *model_, design_.for_models(answers), at_contrast(answers, level),
      {{{first.mean.value, first.sd.value}, {second.mean.value, second.sd.value}}}, weights);
  std::vector<Prediction> predictions;
  for (std::size_t condition = 0; condition < weights.size(); ++condition) {
    if (weights[condition] == 0) continue;
    const std::vector<double>& chances = expected[condition].responses;
    double confidence = 0;
    for (int response = 0; response < answers; ++response)
      confidence += chances[response] * (std::abs(response + 0.5 - answers / 2.0) + 0.5);
    predictions.push_back({outline.factors.empty() ? Value{} : std::string(cue_names[condition]),
                           expected[condition].accuracy,
                           answers > 2 ? std::optional(confidence) : std::nullopt, chances});
  }
  return predictions;
}

}  // namespace limen::gabor
