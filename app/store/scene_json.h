#pragma once

// Scenes as observer files hold them. The rule at the top of json.h applies.

#include <nlohmann/json_fwd.hpp>

#include "stimuli/scene.h"

namespace limen {

using Json = nlohmann::ordered_json;

Json json_from(const Scene& scene);
/// A picture comes back with its hash, and no bitmap.
Scene scene_from(const Json& json);

}  // namespace limen
