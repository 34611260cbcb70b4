#pragma once

// Each takes a uniform draw from 0 to 1, then its parameters, and gives that quantile. Where the
// node's first value is not 0, the result is a whole multiple of it.

#include "paradigms/expression/graph.h"

namespace limen::expression {

/// A normal distribution with no limits of its own is cut here, which leaves out 2 in a billion.
inline constexpr double furthest_sds = 6;

/// Low and high.
Range draw_uniform(std::span<const Range> arguments, const Node& node);
Range draw_log_uniform(std::span<const Range> arguments, const Node& node);
/// Mean and SD, then any low and high.
Range draw_normal(std::span<const Range> arguments, const Node& node);
/// The mean wait beyond low, before the cut; then low and high.
Range draw_exponential(std::span<const Range> arguments, const Node& node);
/// One of the node's values, but none that equals a parameter.
Range draw_one_of(std::span<const Range> arguments, const Node& node);

}  // namespace limen::expression
