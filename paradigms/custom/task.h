#pragma once

#include "paradigms/custom/script.h"
#include "paradigms/paradigm.h"

namespace limen::custom {

/// Checks the script and its block's balance, and gives a task for each combination of its blocked
/// factors. They keep the display alive.
Tasks tasks_for(const std::shared_ptr<const Display>& display,
                const std::shared_ptr<const Script>& script);

/// Each combination of the levels of these factors, as many times as its weight, as part of a
/// trial's values. The first factor changes fastest.
std::vector<Values> combinations(const Script& script, bool (*wanted)(const Crossed& factor));

}  // namespace limen::custom
