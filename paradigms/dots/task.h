#pragma once

#include "paradigms/dots/design.h"

namespace limen::dots {

/// One for each case of a blocked design, or else one for them all. Practice may be of any length.
Tasks tasks_for(const std::shared_ptr<const Design>& design, const Conditions& conditions,
                bool is_practice);

const std::vector<Case>& cases_of(const Task& task);
/// The moving dots of a trial.
const Dots& dots_in(const Trial& trial);

}  // namespace limen::dots
