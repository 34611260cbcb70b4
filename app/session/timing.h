#pragma once

#include "app/session/outcome.h"

namespace limen {

/// Sets an outcome's `dropped` and `on_time` from its flips.
void judge_timing(const Trial& trial, Outcome& outcome);

}  // namespace limen
