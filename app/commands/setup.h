#pragma once

// From the options that several verbs share to what they stand for.

#include "app/commands/commands.h"
#include "app/data/condition_data.h"
#include "app/data/dot_data.h"
#include "app/data/selection.h"
#include "app/study/study.h"

namespace limen {

/// The one given, or else the saved one, or else the reference rig, which a real run cannot use.
Rig choose_rig(const RigOptions& options, bool for_real_run);

Enrolment enrolment_from(const ObserverOptions& options, FileKind kind, const Protocol& protocol);

/// Refuses any of these that was given, as not for this kind of experiment.
void refuse_options(std::string_view kind,
                    std::initializer_list<std::pair<const char*, bool>> given);

/// Whether the data have no analysis of their own, or the user names their conditions.
bool is_by_condition(const DataOptions& options);
TrialTables trial_tables_from(const DataOptions& options);
ConditionReading condition_reading_from(const DataOptions& options);
/// Those that only the built-in paradigms' models have.
void refuse_model_options(const FitOptions& options);
/// For the verbs that need a built-in paradigm's models.
void require_built_in(const Protocol& protocol);

bool is_of_dots(const DataOptions& options);
DotReading dot_reading_from(const DataOptions& options);
Selection selection_from(const DataOptions& options);

std::optional<Setting> parameters_from(const ModelOptions& options);
std::unique_ptr<ModelObserver> model_observer_from(const ModelOptions& options,
                                                   const Protocol& protocol);

/// Where the observer stands now. It gives no accuracy, since the observer may be watching.
void print_progress(const Study& study, const Protocol& protocol, bool json);

}  // namespace limen
