#pragma once

#include <functional>
#include <optional>

namespace limen {

/// Does the work on at most so many threads, or else on all cores.
void with_threads(std::optional<std::size_t> most, const std::function<void()>& work);

}  // namespace limen
