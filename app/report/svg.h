#pragma once

#include <string>
#include <string_view>

#include "app/report/chart.h"

namespace limen {

/// Safe as the text of an XML or HTML element, or of a quoted attribute.
std::string escaped(std::string_view text);
/// A whole document.
std::string svg_of(const Plate& plate);

}  // namespace limen
