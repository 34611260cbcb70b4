#pragma once

#include "analysis/psychometric/fit.h"
#include "app/data/counts.h"
#include "app/report/chart.h"

namespace limen {

inline constexpr std::size_t most_panels = 200;

/// A panel for each group: its data, and any fit with its 95% band and thresholds.
Plate curves_plate(const CountData& data, const std::vector<GroupResult>& results);

}  // namespace limen
