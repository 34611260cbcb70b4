#pragma once

#include "analysis/staircase/track.h"
#include "paradigms/input/setting.h"

namespace limen {

/// Reads a staircase's method, stopping rule and catch trials. `other_keys` are left to the caller.
TrackPlan read_track_plan(const Setting& staircase, Names other_keys);

/// Reads `function`, and refuses the name of a spread that it does not have.
const PsychometricFunction& read_function(const Setting& settings);

}  // namespace limen
