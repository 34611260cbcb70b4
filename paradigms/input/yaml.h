#pragma once

#include <yaml-cpp/node/node.h>

#include "paradigms/input/error.h"
#include "paradigms/input/text.h"

namespace limen {

inline constexpr int most_yaml_depth = 32;
InputError too_deep(const Location& where);

/// The file's one document. Only `Setting` reads it.
YAML::Node load_yaml(const Source& source);

}  // namespace limen
