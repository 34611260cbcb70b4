#pragma once

#include <random>

#include "analysis/category/model.h"

namespace limen::test {

/// Trials of a boundary observer with eight responses, acted out step by step: a noisy measurement,
/// a comparison, and the lapses. It shares nothing with the likelihood.
std::vector<CategoryTrial> acted_trials(const CategoryParameters& observer, int power, int count,
                                        std::mt19937_64& bits);

}  // namespace limen::test
