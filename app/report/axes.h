#pragma once

#include "app/report/chart.h"

namespace limen {

/// Gives each axis that has no range the range of its data.
void settle_ranges(Plate& plate);
/// From 0 to 1, with a margin so that no point sits on the frame.
double share_along(const Chart::Axis& axis, double value);
std::vector<std::pair<double, std::string>> ticks_of(const Chart::Axis& axis, double length);

/// Roughly, in pixels.
double text_width(const std::string& text, double size);
std::string shortened(const std::string& text, double width, double size);

}  // namespace limen
