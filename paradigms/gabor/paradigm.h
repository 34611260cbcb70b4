#pragma once

#include "paradigms/paradigm.h"

namespace limen {

/// `paradigm: gabor`
ParadigmKind gabor_paradigm();

}  // namespace limen
