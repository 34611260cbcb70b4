#pragma once

#include "paradigms/custom/script.h"
#include "paradigms/paradigm.h"

namespace limen::custom {

/// The model `psychometric`, from the protocol's `observer` and any `parameters`, which replace its
/// keys. It sees only a trial's values.
std::unique_ptr<ModelObserver> read_observer(const Script& script, const Setting* parameters);

}  // namespace limen::custom
