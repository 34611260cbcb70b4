#pragma once

#include <cstdint>

namespace limen {

/// The `index`th 64 random bits of `key`, by SplitMix64 (Steele, Lea & Flood 2014). Stored trials
/// are drawn again from their seeds, so this must never change.
constexpr std::uint64_t hashed(std::uint64_t key, std::uint64_t index) {
  std::uint64_t bits = key + (index + 1) * 0x9E3779B97F4A7C15U;
  bits = (bits ^ bits >> 30U) * 0xBF58476D1CE4E5B9U;
  bits = (bits ^ bits >> 27U) * 0x94D049BB133111EBU;
  return bits ^ bits >> 31U;
}

}  // namespace limen
