#pragma once

// What predict and summary print for other paradigms than the Gabors.

#include "app/commands/commands.h"
#include "paradigms/protocol.h"

namespace limen {

void predict_dots(const PredictOptions& options, const Protocol& protocol);
void summarise_dots(const DataOptions& options);
void summarise_conditions(const DataOptions& options);

}  // namespace limen
