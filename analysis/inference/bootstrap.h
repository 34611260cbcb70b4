#pragma once

#include <cstdint>
#include <span>

#include "analysis/inference/loo.h"

namespace limen {

/// The mean of one value an observer, by resampling the observers.
Estimate bootstrap_mean(std::span<const double> values, std::uint64_t seed);

}  // namespace limen
