#pragma once

#include <memory>

#include "paradigms/paradigm.h"

namespace limen::gabor {

/// A boundary observer. Parameters that are left out take typical values, and lapses 0.
std::unique_ptr<ModelObserver> read_observer(const Setting& model, const Setting* parameters);

}  // namespace limen::gabor
