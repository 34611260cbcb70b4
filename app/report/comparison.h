#pragma once

#include "app/fitting/grid.h"
#include "app/report/content.h"

namespace limen {

/// LOO differences by observer and for all pairs, and tables of those and of the parameters.
void add_comparison(ReportContent& content, const FitGrid& grid);
/// From the JSON that `limen recover` prints.
Plate recovery_plate(const Source& recovery);

}  // namespace limen
