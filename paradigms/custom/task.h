#pragma once

#include "paradigms/custom/script.h"
#include "paradigms/paradigm.h"

namespace limen::custom {

/// Checks the script and its block's balance, and gives a task for each combination of its blocked
/// factors. They keep the display alive.
Tasks tasks_for(const std::shared_ptr<const Display>& display,
                const std::shared_ptr<const Script>& script);

std::vector<Group> groups_of(const Script& script);

}  // namespace limen::custom
