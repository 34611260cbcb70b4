#include "tests/support/allocations.h"

#include <cstdlib>
#include <new>

thread_local std::size_t limen::test::allocations = 0;

void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++limen::test::allocations;
  return std::malloc(size);
}
void* operator new(std::size_t size) {
  void* memory = operator new(size, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
