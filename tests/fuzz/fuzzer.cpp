// libFuzzer's way in to the reader that READER names.

#include <cstdlib>

#include "tests/support/readers.h"

// NOLINTNEXTLINE(readability-identifier-naming): the name is libFuzzer's.
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  limen::test::read_as(std::getenv("READER"), {bytes, size});
  return 0;
}
