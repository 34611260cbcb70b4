#pragma once

#include "app/report/chart.h"
#include "app/report/dot_expectations.h"

namespace limen {

/// Those of the figures of Ma & Huang (2009) that the design can give, with the data beside each
/// model or, with no models, alone.
std::vector<Plate> dot_plates(const DotData& data, const DotExpectations& expected);

}  // namespace limen
