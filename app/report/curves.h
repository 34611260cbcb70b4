#pragma once

#include "analysis/psychometric/fit.h"
#include "app/data/counts.h"

namespace limen {

inline constexpr std::size_t most_panels = 200;

/// A panel for each group: its data, and any fit with its 95% band and thresholds.
std::string curves_svg(const CountData& data, const std::vector<GroupResult>& results);

}  // namespace limen
