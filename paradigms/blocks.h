#pragma once

#include <vector>

#include "paradigms/protocol.h"

namespace limen {

/// Reads `blocks` and `sessions`, and puts instructions and practice before the first block of each
/// kind. `protocol` holds all that was read before them.
std::vector<Session> read_sessions(const Setting& root, const Protocol& protocol, const Rig& rig);

/// Refuses an unknown key in a block or its practice.
void allow_block_keys(const Setting& block, const ParadigmKind& kind);

}  // namespace limen
