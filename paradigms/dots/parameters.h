#pragma once

// Tracking models as users write them, and what users must be told of them.

#include "analysis/tracking/prediction.h"
#include "paradigms/dots/design.h"

namespace limen::dots {

inline constexpr const char* distractor_note =
    "The paper gives no rule for distractors that turn. The Bayesian observers take them to go "
    "straight.";

Names parameter_keys(const tracking::Model& model);
/// What is left out has its value in `parameters`. Keys that the model lacks are passed over.
/// With several speeds, `sigma` lists one for each.
tracking::Parameters read_parameters(const Setting& given, const tracking::Model& model,
                                     tracking::Parameters parameters, std::size_t speed = 0,
                                     std::size_t speeds = 1);
/// What is left out has the paper's value.
tracking::Observer read_observer(const Design& design, const Setting& model, const Setting* given);
tracking::Rule read_rule(const Setting& setting);
/// The model and its parameters, as YAML.
std::string describe(const tracking::Observer& observer);

/// Refuses a condition that has too many subsets of dots for the model to sum.
void require_summable(const tracking::Model& model, const std::vector<tracking::Term>& terms);

}  // namespace limen::dots
