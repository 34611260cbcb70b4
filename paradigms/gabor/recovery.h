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

/// The model's own, with any that are given in their place.
CategoryParameters typical_parameters(const CategoryModel& model, const CategoryDesign& design,
                                      const Setting* given);

/// The observer's parameters are scattered about those of `typical`, as people's are. Contrast has
/// no effect, so that they are the ones that a fit should find.
Synthetic synthesise(const Protocol& protocol, const CategoryModel& model,
                     const CategoryParameters& typical, int responses, const Seed& seed);

}  // namespace limen::gabor
