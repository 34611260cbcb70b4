#pragma once

#include <cstddef>

namespace limen {

/// Uses the widest SIMD that this processor has. Each lane sums at most a few hundred products
/// before they pass into a double, so the relative error stays near 1e-7 at any length.
double dot_product(const float* a, const float* b, std::size_t length);

}  // namespace limen
