#pragma once

#include "paradigms/dots/design.h"

namespace limen::dots {

Figure read_figure(const Setting& figure, const Design& design);

}  // namespace limen::dots
