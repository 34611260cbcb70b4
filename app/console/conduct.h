#pragma once

#include <span>

#include "app/feed/messages.h"

namespace limen {

/// Of an observer who, in the last of these answered trials, is at chance, stuck on one key, or
/// answering before the stimulus.
std::vector<std::string> conduct_warnings(std::span<const AttemptNews> answered);

}  // namespace limen
