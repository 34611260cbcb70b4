#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace limen::test {

/// Checks a RapidCheck property on the same 100 cases every time.
template <class Property>
void for_all(const Property& property) {
  constexpr std::uint64_t seed = 2018;
  const auto result = rc::detail::checkTestable(property, rc::detail::TestMetadata{},
                                                rc::detail::TestParams{.seed = seed});
  std::ostringstream report;
  rc::detail::printResultMessage(result, report);
  EXPECT_TRUE(result.template is<rc::detail::SuccessResult>()) << report.str();
}

/// Within a property: a number that shrinks towards `low`.
inline double between(double low, double high) {
  constexpr int steps = 1'000'000;
  return low +
         (high - low) * *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, steps + 1)) / steps;
}

/// Within a property: a whole number from `low` to `high`.
inline int whole_between(int low, int high) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1));
}

}  // namespace limen::test
