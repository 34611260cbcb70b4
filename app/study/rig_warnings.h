#pragma once

#include <string>
#include <vector>

#include "paradigms/protocol.h"

namespace limen {

/// None while the calibration is recent, or undated.
std::optional<std::string> calibration_age_warning(const Rig& rig, Date now);
/// That, and epochs that the rig marks but the protocol does not have.
std::vector<std::string> rig_warnings(const Rig& rig, const Protocol& protocol, Date now);

}  // namespace limen
