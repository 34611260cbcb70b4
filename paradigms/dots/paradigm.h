#pragma once

#include "paradigms/dots/design.h"
#include "paradigms/protocol.h"

namespace limen {

/// `paradigm: dots`
ParadigmKind dots_paradigm();

namespace dots {

inline constexpr std::string_view paradigm_name = "dots";

/// Of a protocol of this paradigm.
const std::shared_ptr<const Design>& design_of(const Protocol& protocol);
/// Of a block, for the models, and so whatever the display. With no name it is the test block, or
/// else the last; a protocol's only block answers to any name. Refuses one whose display a
/// staircase varies.
Conditions steady_conditions(const Setting& protocol, const std::string& name);

}  // namespace dots

}  // namespace limen
