#include <gmock/gmock.h>

#include <cmath>

#include "app/devices/gaze/tracker.h"
#include "app/devices/link.h"
#include "paradigms/rig.h"
#include "tests/support/network_devices.h"
#include "tests/support/process.h"

namespace limen::test {
namespace {

using namespace std::chrono_literals;
using Mood = FakeGazepoint::Mood;
using testing::HasSubstr;

/// 10 cm from the middle of the reference rig, at 57 cm.
const double quarter_width = std::atan(10 / 57.0) * 180 / std::numbers::pi;
const double quarter_height = std::atan(7.5 / 57) * 180 / std::numbers::pi;

std::unique_ptr<Tracker> tracker_for(const GazePlan& plan) {
  return open_tracker(plan, reference_rig().geometry, liblsl_path());
}

std::string refusal_of(const GazePlan& plan) {
  try {
    return tracker_for(plan)->description();
  } catch (const DeviceError& error) {
    return error.what();
  }
}

/// The first that is stamped a little after now, which must not be in the future.
GazeSample fresh_sample(Tracker& tracker) {
  const Instant wanted = Clock::now() + 100ms;
  std::optional<GazeSample> sample;
  wait_until([&] {
    while ((sample = tracker.poll()) && sample->time < wanted) {
    }
    return sample.has_value();
  });
  EXPECT_LT(sample->time, Clock::now() + 1ms);
  return *sample;
}

bool falls_silent(Tracker& tracker) {
  const Instant from = Clock::now() + 200ms;
  std::this_thread::sleep_for(500ms);
  while (const std::optional<GazeSample> sample = tracker.poll()) {
    if (sample->time > from) return false;
  }
  return true;
}

void expect_gaze(Tracker& tracker, double x, double y) {
  const Point point = fresh_sample(tracker).point.value();
  EXPECT_NEAR(point.x.value, x, 1e-3);
  EXPECT_NEAR(point.y.value, y, 1e-3);
}

TEST(Gazepoint, GivesDegreesWithYUpAndNoPlaceForAnInvalidRecord) {
  ISOLATE_NETWORK_OR_SKIP();
  FakeGazepoint server;
  const auto tracker = tracker_for(GazepointGaze{.port = server.port()});
  server.x = 0.75;
  expect_gaze(*tracker, quarter_width, 0);
  server.x = 0.5;
  server.y = 0.25;
  expect_gaze(*tracker, 0, quarter_height);
  server.sees_eye = false;
  EXPECT_FALSE(fresh_sample(*tracker).point);
}

TEST(Gazepoint, GivesNothingNewWhileItIsStalledOrGoneAndComesBack) {
  ISOLATE_NETWORK_OR_SKIP();
  FakeGazepoint server;
  const auto tracker = tracker_for(GazepointGaze{.port = server.port()});
  for (const Mood mood : {Mood::stalled, Mood::frozen_clock, Mood::hanging_up}) {
    server.mood = mood;
    EXPECT_TRUE(falls_silent(*tracker));
    // As after a calibration.
    server.started = Clock::now();
    server.mood = Mood::sending;
    expect_gaze(*tracker, 0, 0);
  }
}

TEST(Gazepoint, ThatIsAbsentUnwillingOrIdleIsRefused) {
  ISOLATE_NETWORK_OR_SKIP();
  EXPECT_THAT(refusal_of(GazepointGaze{}),
              HasSubstr("port 4242: Connection refused. Start Gazepoint"));
  FakeGazepoint server;
  server.mood = Mood::refusing;
  EXPECT_THAT(refusal_of(GazepointGaze{.port = server.port()}),
              HasSubstr("refused ENABLE_SEND_TIME"));
  server.mood = Mood::stalled;
  EXPECT_THAT(refusal_of(GazepointGaze{.port = server.port()}), HasSubstr("sends no samples"));
}

TEST(LslGaze, FindsChannelsByTypeAndAveragesTheEyesThatAreSeen) {
  SKIP_WITHOUT_LIBLSL();
  ISOLATE_NETWORK_OR_SKIP();
  FakeLslTracker stream("EyeLink",
                        {{"pupil", "Diameter", "left", "mm"},
                         {"ly", "ScreenY", "left", "pixels"},
                         {"lx", "ScreenX", "left", "pixels"},
                         {"rx", "ScreenX", "right", "pixels"},
                         {"ry", "ScreenY", "right", "pixels"}},
                        {3, 480, 950, 970, 480});
  const auto tracker = tracker_for(LslGaze{});
  expect_gaze(*tracker, quarter_width, 0);
  stream.set({3, 240, 640, -32768, -32768});
  expect_gaze(*tracker, 0, quarter_height);
  stream.set({0, NAN, NAN, 1e8, 1e8});
  EXPECT_FALSE(fresh_sample(*tracker).point);
}

TEST(LslGaze, TakesTheRigsOriginAndTheStreamsConfidenceAndComesBack) {
  SKIP_WITHOUT_LIBLSL();
  ISOLATE_NETWORK_OR_SKIP();
  const std::vector<FakeLslTracker::Channel> channels{
      {"confidence", "Confidence", "both", "normalized"},
      {"x", "ScreenX", "both", "normalized"},
      {"y", "ScreenY", "both", "normalized"}};
  std::optional<FakeLslTracker> stream(std::in_place, "pupil", channels,
                                       std::vector{0.9, 0.5, 0.25});
  const auto tracker = tracker_for(LslGaze{.origin = LslGaze::Origin::bottom_left});
  expect_gaze(*tracker, 0, -quarter_height);
  stream->clock_error = 5s;
  EXPECT_TRUE(falls_silent(*tracker));
  stream.reset();
  EXPECT_TRUE(falls_silent(*tracker));
  stream.emplace("pupil", channels, std::vector{0.3, 0.5, 0.5});
  EXPECT_FALSE(fresh_sample(*tracker).point);
}

TEST(LslGaze, RefusesWhatItWouldHaveToGuess) {
  SKIP_WITHOUT_LIBLSL();
  ISOLATE_NETWORK_OR_SKIP();
  EXPECT_THAT(refusal_of(LslGaze{}), HasSubstr("no Lab Streaming Layer stream of type Gaze"));
  FakeLslTracker bare("bare", {}, {0.75, 0.5});
  const FakeLslTracker other("next room", {}, {0, 0});
  EXPECT_THAT(refusal_of(LslGaze{}), HasSubstr("several gaze streams"));
  LslGaze plan{.stream = "bare"};
  EXPECT_THAT(refusal_of(plan), HasSubstr("as 'channels', from: 1, 2"));
  plan.channels = {"1", "2"};
  EXPECT_THAT(refusal_of(plan), HasSubstr("as 'unit'"));
  plan.unit = LslGaze::Unit::normalized;
  expect_gaze(*tracker_for(plan), quarter_width, 0);
  bare.clock_error = -60s;
  EXPECT_THAT(refusal_of(plan), HasSubstr("60 s off the clock"));
}

TEST(LslGaze, WithoutTheLibrarySaysHowToNameIt) {
  EXPECT_THAT([] { open_tracker(LslGaze{}, {}, "/nowhere/liblsl.so"); },
              testing::ThrowsMessage<DeviceError>(HasSubstr("in the rig as 'liblsl'")));
}

}  // namespace
}  // namespace limen::test
