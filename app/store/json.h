#pragma once

// The JSON that observer files hold. Stored files must keep opening, so a field may be added here,
// with a default for its absence, but never renamed or removed.

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "app/session/outcome.h"
#include "paradigms/rig.h"
#include "paradigms/trial.h"

namespace limen {

using Json = nlohmann::ordered_json;

Json json_from(const Value& value);
Json json_from(const Values& values);
Json json_from(const Trial& trial);
Json json_from(const ControlChange& change);
Json json_from(const Geometry& geometry);
/// All but the rig's text.
Json json_from(const Rig& rig);

Values values_from(const Json& json);
Trial trial_from(const Json& json);
ControlChange control_change_from(const Json& json);
Geometry geometry_from(const Json& json);
/// The display alone: the rest is in the text.
Rig rig_from(const Json& json, Source source);

}  // namespace limen
