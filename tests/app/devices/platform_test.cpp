#include "app/devices/platform.h"

#include <gtest/gtest.h>

namespace limen::test {
namespace {

using namespace std::chrono_literals;

TEST(Platform, ReadsAnXTimeAcrossItsWrapAfter49Days) {
  const Instant wrap{0x1'0000'0000ms};
  EXPECT_EQ(instant_from_x_time(0xFFFF'FFFD, wrap + 4ms), wrap - 2500us);
  EXPECT_EQ(instant_from_x_time(2, wrap + 4ms), wrap + 2500us);
}

TEST(Platform, TakesNoTimeFromAnotherComputersClock) {
  EXPECT_EQ(instant_from_x_time(1000, Instant{1h}), std::nullopt);
  EXPECT_EQ(instant_from_x_time(7'200'000, Instant{1h}), std::nullopt);
}

}  // namespace
}  // namespace limen::test
