#pragma once

#include "paradigms/gabor/observer.h"
#include "paradigms/protocol.h"

namespace limen::gabor {

/// A made-up observer, and their answers to all the test trials of a protocol.
struct Synthetic {
  CategoryParameters truth;
  std::vector<CategoryTrial> trials;
};

/// The test blocks' task. Refuses a protocol that has none.
const Task& test_task(const Protocol& protocol);

/// The observer's parameters are scattered about those of `typical`, as people's are. Contrast has
/// no effect, so that they are the ones that a fit should find.
Synthetic synthesise(const Protocol& protocol, const Observer& typical, int responses,
                     const Seed& seed);

}  // namespace limen::gabor
