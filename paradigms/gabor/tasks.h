#pragma once

#include <memory>

#include "paradigms/gabor/design.h"

namespace limen::gabor {

/// The training or attention task that a block asks for.
std::shared_ptr<const Task> read_task(const Setting& block, const Design& design);

}  // namespace limen::gabor
