#pragma once

// What fit and recover have in common.

#include "app/commands/commands.h"
#include "app/fitting/batch.h"
#include "paradigms/input/setting.h"

namespace limen {

using Models = std::vector<const CategoryModel*>;

/// What --responses says, or what the models leave no choice in.
std::optional<bool> wants_confidence(const FittingOptions& options);
Models choose_models(const FittingOptions& options, bool with_confidence);

/// Those that any of the models has.
Names parameter_keys(const Models& models, const CategoryDesign& design);

/// Adds a job for each model.
void add_jobs(std::vector<Job>& jobs, const FittingOptions& options, const Models& models,
              const std::string& observer, const CategoryDesign& design,
              const std::vector<CategoryTrial>& trials);

/// Names each fit that did not converge, or is otherwise in doubt.
std::vector<std::string> warnings_of(const std::vector<Job>& jobs,
                                     const std::vector<FitSummary>& fits);

}  // namespace limen
