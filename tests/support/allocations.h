#pragma once

#include <cstddef>
#include <string_view>

namespace limen::test {

/// How many this thread has made with `new`, in a program that has allocations.cpp.
extern thread_local std::size_t allocations;
/// The thread sanitizer's own `new` takes the place of the one that counts.
inline constexpr bool counts_allocations = std::string_view(LIMEN_SANITIZER) != "thread";

}  // namespace limen::test
