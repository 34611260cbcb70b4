#pragma once

#include "paradigms/gabor/design.h"

namespace limen::gabor {

/// Example patches for a page of instructions.
Figure read_figure(const Setting& figure, const Design& design);

}  // namespace limen::gabor
