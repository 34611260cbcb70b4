#pragma once

namespace limen {

/// What CmdStan records of each transition.
struct Transition {
  double log_density = 0, acceptance = 0, step_size = 0;
  int depth = 0, steps = 0;
  bool divergent = false;
  double energy = 0;
};

}  // namespace limen
