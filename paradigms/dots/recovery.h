#pragma once

#include "analysis/tracking/likelihood.h"
#include "paradigms/dots/observer.h"
#include "paradigms/protocol.h"

namespace limen::dots {

/// A made-up observer, and their answers to all the test trials of a protocol.
struct Synthetic {
  tracking::Parameters truth;
  std::vector<tracking::Cell> cells;
};

/// The observer's parameters are scattered about those of `typical`, as people's are, and stay
/// within the prior.
Synthetic synthesise(const Protocol& protocol, const tracking::Observer& typical,
                     const tracking::Prior& prior, const Seed& seed);

}  // namespace limen::dots
