#include "analysis/category/likelihood.h"

#include "analysis/category/rule.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/category/likelihood.cpp"
#include <hwy/foreach_target.h>

#include "analysis/simd/normal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {

/// Adds the lapses that ignore the stimulus to the rule's chances. Gives Σ log p and its
/// derivatives by `guess` and `repeat`.
std::array<double, 3> add_lapses(const Batches& trials, const Batches::Batch& batch, double guess,
                                 double repeat, float* chances, float* reciprocals) {
  // No response is ever quite impossible, so that the logarithm stays finite.
  const Floats least = all(1e-24);
  Floats logs = all(0);
  Floats by_guess = all(0);
  Floats by_repeat = all(0);
  for (std::size_t at = 0; at < batch.size; at += lanes) {
    const Floats present = load(&trials.present[batch.first + at]);
    const Floats repeats = load(&trials.repeats[batch.first + at]);
    const Floats p = Max(MulAdd(repeats, all(repeat), load(chances + at) + all(guess)), least);
    const Floats reciprocal = IfThenElseZero(p > least, present / p);
    store(p, chances + at);
    store(reciprocal, reciprocals + at);
    logs = MulAdd(present, Log(Tag(), p), logs);
    by_guess += reciprocal;
    by_repeat = MulAdd(repeats, reciprocal, by_repeat);
  }
  return {total(logs), total(by_guess), total(by_repeat)};
}

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen {

HWY_EXPORT(add_lapses);

CategoryLikelihood::CategoryLikelihood(const CategoryModel& model, const CategoryDesign& design,
                                       const std::vector<CategoryTrial>& trials)
    : responses_(design.responses),
      trials_(trials),
      rule_(model.rule(model, design, trials_)),
      chances_(trials_.tilt.size()),
      reciprocals_(std::min(chances_.size(), Batches::most_trials)) {}

CategoryLikelihood::~CategoryLikelihood() = default;

// P(r) = λ(confidence)/2 + lapse_confidence · q(choice)/levels + lapse_repeat · same + keep · q(r)
double CategoryLikelihood::log_likelihood(const CategoryParameters& parameters,
                                          CategoryParameters* gradient) {
  const bool rated = responses_ > 2;
  const double levels = responses_ / 2.0;
  rule_->begin(parameters, {rule_share(parameters, responses_),
                            rated ? parameters.lapse_confidence / levels : 0});
  double sum = 0;
  for (const Batches::Batch& batch : trials_.batches) {
    // From 0 at the lowest confidence to 1 at the highest.
    const double sureness =
        rated ? (std::abs(batch.response + 0.5 - levels) - 0.5) / (levels - 1) : 0;
    const double random = rated
                              ? parameters.lapse_1 * (1 - sureness) + parameters.lapse_4 * sureness
                              : parameters.lapse;
    float* chances = &chances_[batch.first];
    rule_->chances(batch, chances);
    const auto [logs, by_guess, by_repeat] = HWY_DYNAMIC_DISPATCH(add_lapses)(
        trials_, batch, random / 2, parameters.lapse_repeat, chances, reciprocals_.data());
    sum += logs;
    if (gradient == nullptr) continue;
    const Rule::Shares by = rule_->add_gradient(batch, reciprocals_.data(), *gradient);
    gradient->lapse_repeat += by_repeat - by.response;
    if (rated) {
      gradient->lapse_1 += (by_guess * (1 - sureness) - by.response * levels) / 2;
      gradient->lapse_4 += (by_guess * sureness - by.response * levels) / 2;
      gradient->lapse_confidence += by.choice / levels - by.response;
    } else {
      gradient->lapse += by_guess / 2 - by.response;
    }
  }
  if (gradient != nullptr) rule_->end(*gradient);
  return sum;
}

void CategoryLikelihood::chances(const CategoryParameters& parameters, std::span<float> chances) {
  log_likelihood(parameters);
  for (std::size_t trial = 0; trial < chances.size(); ++trial)
    chances[trial] = chances_[trials_.places[trial]];
}

std::vector<double> response_chances(const CategoryModel& model, const CategoryDesign& design,
                                     const CategoryParameters& parameters, int condition,
                                     double orientation, std::optional<int> previous) {
  std::vector<CategoryTrial> trials(design.responses);
  for (int response = 0; response < design.responses; ++response) {
    trials[response] = {condition, orientation, response, response == previous};
  }
  std::vector<float> chances(trials.size());
  CategoryLikelihood(model, design, trials).chances(parameters, chances);
  return {chances.begin(), chances.end()};
}

}  // namespace limen
#endif
