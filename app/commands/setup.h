#pragma once

// From the options that several verbs share to what they stand for.

#include "app/commands/commands.h"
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

bool is_of_dots(const DataOptions& options);
DotReading dot_reading_from(const DataOptions& options);
Selection selection_from(const DataOptions& options);

std::optional<Setting> parameters_from(const ModelOptions& options);
std::unique_ptr<ModelObserver> model_observer_from(const ModelOptions& options,
                                                   const Protocol& protocol);

/// Where the observer stands now. It gives no accuracy, since the observer may be watching.
void print_progress(const Study& study, const Protocol& protocol, bool json);

}  // namespace limen
