#pragma once

#include "paradigms/gabor/design.h"
#include "paradigms/protocol.h"

namespace limen {

/// `paradigm: gabor`
ParadigmKind gabor_paradigm();

namespace gabor {

/// Of a protocol of this paradigm.
const Design& design_of(const Protocol& protocol);

}  // namespace gabor

}  // namespace limen
