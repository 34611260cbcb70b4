#pragma once

#include <cstddef>

namespace limen::test {

/// How many this thread has made with `new`, in a program that has allocations.cpp.
extern thread_local std::size_t allocations;

}  // namespace limen::test
