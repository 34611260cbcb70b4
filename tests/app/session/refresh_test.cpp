#include "app/session/refresh.h"

#include <gmock/gmock.h>

#include "tests/support/fake_station.h"

namespace limen::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::ThrowsMessage;

auto verifying(std::function<double(int)> interval_ms) {
  return [interval_ms = std::move(interval_ms)] {
    FakeStation station;
    station.interval_ms = interval_ms;
    return verify_refresh(station, reference_rig(), {60}).rate.value;
  };
}

TEST(Refresh, GivesTheTrueRateOfALockedDisplayThatMissesAFewFlips) {
  EXPECT_NEAR(verifying([](int flip) { return flip % 50 == 0 ? 20.04 : 10.02; })(), 99.8, 1e-3);
}

TEST(Refresh, RefusesAnotherRateAndNamesBoth) {
  EXPECT_THAT(verifying([](int) { return 1000.0 / 60; }),
              ThrowsMessage<std::runtime_error>(
                  AllOf(HasSubstr("says 100 Hz"), HasSubstr("runs at 60 Hz"))));
}

TEST(Refresh, RefusesADriverThatTakesFramesAheadOfTheDisplay) {
  // Each try has 151 flips.
  EXPECT_THAT(verifying([](int flip) { return flip % 151 < 3 ? 0.3 : 10; }),
              ThrowsMessage<std::runtime_error>(HasSubstr("queues frames")));
}

TEST(Refresh, RefusesFlipsThatAreNotLocked) {
  const auto unlocked = ThrowsMessage<std::runtime_error>(HasSubstr("not locked"));
  EXPECT_THAT(verifying([](int) { return 0.4; }), unlocked);
  EXPECT_THAT(verifying([](int flip) { return 8.5 + flip % 4; }), unlocked);
  EXPECT_THAT(verifying([](int flip) { return flip % 5 == 0 ? 20 : 10; }), unlocked);
}

}  // namespace
}  // namespace limen::test
