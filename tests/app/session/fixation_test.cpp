#include "app/session/fixation.h"

#include <gmock/gmock.h>

#include "tests/support/lab.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using Look = FakeStation::Look;
using testing::HasSubstr;

constexpr Look blink{std::nullopt};
constexpr Look silence{.sent = false};
constexpr Look at(double x, double y = 0) { return {Point{{x}, {y}}}; }

void look_between(FakeStation& station, double from, double to, Look look) {
  station.look = [=](double time) { return time > from && time <= to ? look : Look{}; };
}

/// The cue comes on at 800 ms, and the stimulus lasts from 1400 to 1480.
Status status_of(const std::function<Look(double)>& look,
                 std::optional<FixationRule> rule = FixationRule{}, double answer_ms = 400) {
  const auto critical = [](const char* name, int frames) {
    return Epoch{name, Frames{frames}, {}, std::nullopt, true};
  };
  const Trial trial{.epochs = {{"fixation", Frames{80}},
                               critical("cue", 30),
                               critical("gap", 30),
                               critical("stimulus", 8),
                               {"response"}},
                    .answers = {{Key::space}},
                    .refresh = {100}};
  FakeStation station([&](FakeStation& self, const Trial&) {
    self.look = look;
    self.press(Key::space, answer_ms);
  });
  station.tracked = true;
  FixationMonitor monitor(trial, rule, {});
  return TrialLoop(station, TrialLoop::Focus::required).present(trial, &monitor).status;
}

Status status_with(double from, double to, Look look,
                   std::optional<FixationRule> rule = FixationRule{}, double answer_ms = 400) {
  return status_of([=](double time) { return time > from && time <= to ? look : Look{}; }, rule,
                   answer_ms);
}

TEST(Fixation, IsBrokenByGazePastTwoDegreesForOver40MillisecondsFromCueToOffset) {
  for_all([] {
    const int from = whole_between(0, 1700);
    const int to = from + whole_between(1, 400);
    const double radius = between(0, 6);
    const double angle = between(0, 7);
    const bool broken = radius > 2 && std::min(to, 1480) - std::max(from, 800) > 40;
    RC_PRE(std::min(to, 1480) - std::max(from, 800) != 40);
    RC_ASSERT(status_with(from, to, at(radius * std::cos(angle), radius * std::sin(angle))) ==
              (broken ? Status::broke_fixation : Status::answered));
  });
}

TEST(Fixation, SurvivesABlinkUnlessItIsLongOrHidesTheStimulus) {
  EXPECT_EQ(status_with(900, 1090, blink), Status::answered);
  EXPECT_EQ(status_with(0, 900, blink), Status::answered);
  EXPECT_EQ(status_with(1450, 3000, blink), Status::answered);
  EXPECT_EQ(status_with(900, 1110, blink), Status::broke_fixation);
  EXPECT_EQ(status_of([](double time) {
              return time < 1400 && static_cast<int>(time) % 200 > 10 ? blink : Look{};
            }),
            Status::broke_fixation);
  EXPECT_EQ(status_with(1390, 1450, blink), Status::broke_fixation);
}

TEST(Fixation, IsBrokenByAGlanceAndABlinkThatTogetherTakeMostOfTheStimulus) {
  EXPECT_EQ(status_of([](double time) {
              return time <= 1400 || time > 1460 ? Look{} : time > 1430 ? at(5) : blink;
            }),
            Status::broke_fixation);
}

TEST(Fixation, IsNeverTakenOnTrustFromASilentTracker) {
  for_all([] {
    const int from = whole_between(760, 1478);
    const int to = from + whole_between(51, 2000);
    const double answer_ms = between(0, 500);
    RC_ASSERT(status_with(from, to, silence, FixationRule{}, answer_ms) == Status::tracker_lost);
    RC_ASSERT(status_with(from, to, silence, std::nullopt, answer_ms) == Status::tracker_lost);
  });
  EXPECT_EQ(status_with(1000, 1030, silence), Status::answered);
  EXPECT_EQ(status_with(1490, 3000, silence), Status::answered);
}

TEST(Fixation, WaitsForTheLastSamplesBeforeItTakesAQuickAnswer) {
  EXPECT_EQ(status_with(1438, 3000, at(5), FixationRule{}, 0), Status::broke_fixation);
  EXPECT_EQ(status_with(0, 3000, at(5), std::nullopt, 0), Status::answered);
}

TEST(GazeControl, TellsTheObserverAndOffersTheTrialAgainLastWithFreshOrientations) {
  const auto glance = but_in_trial(
      3, [](FakeStation& station, const Trial&) { look_between(station, 30, 500, at(4, 3)); });
  int message_frames = 0;
  Lab lab{.observer =
              [&](FakeStation& station, const Trial& trial) {
                if (words_of(trial).starts_with("Please keep your eyes"))
                  message_frames += trial.epochs[0].frames.value().value;
                glance(station, trial);
              },
          .tracked = true};
  lab.run();
  EXPECT_EQ(message_frames, 130);
  EXPECT_EQ(lab.set_aside(), "3 broke fixation");
  EXPECT_EQ(lab.query("SELECT slot FROM attempts WHERE id = 13"), "3");
  EXPECT_EQ(lab.query("SELECT count(DISTINCT cue) || count(DISTINCT orientation) FROM attempts "
                      "JOIN attempt_values ON attempt_id = id WHERE slot = 3"),
            "12");
  EXPECT_EQ(
      lab.query(
          "SELECT printf('%g %g %g', min(time), x, y) FROM gaze WHERE attempt_id = 3 AND x > 0"),
      "0.031 4 3");
  EXPECT_EQ(lab.query("SELECT count(*) FROM gaze WHERE attempt_id = 1"), "542");
}

TEST(GazeControl, StartsATrialOnlyOnceGazeHasSettledOnTheCross) {
  std::vector<std::ptrdiff_t> starts;
  Lab lab{.observer =
              [&](FakeStation& station, const Trial& trial) {
                starts.push_back(std::ssize(station.shown));
                if (trial.epochs[0].frames == Frames{500}) look_between(station, -100, 2000, at(3));
                if (!is_page(trial)) {
                  EXPECT_NEAR(static_cast<double>(starts.back() - starts[starts.size() - 2]), 212,
                              2);
                }
                attentive(station, trial);
              },
          .tracked = true};
  lab.run();
  EXPECT_EQ(lab.query("SELECT count(*) FROM attempts"), "12");
}

TEST(GazeControl, CorrectsASmallDriftAndCallsTheExperimenterForALargeOne) {
  double error = 2.5;
  Lab lab{.observer =
              [&](FakeStation& station, const Trial& trial) {
                if (words_of(trial).find("Calibrate the eye tracker") != std::string::npos)
                  error = 1.2;
                // In trials the eye is 1.5 deg from the cross, which the tracker puts at 2.7.
                station.look = [x = error + (is_page(trial) ? 0 : 1.5)](double) { return at(x); };
                attentive(station, trial);
              },
          .tracked = true};
  lab.run();
  EXPECT_EQ(lab.query("SELECT count(*) FROM events WHERE kind = 'drift check failed'"), "3");
  EXPECT_THAT(lab.events(),
              HasSubstr("resumed, drift check gaze is 1.20 deg from the cross, completed"));
  EXPECT_EQ(lab.set_aside(), "");
  EXPECT_EQ(lab.query("SELECT printf('%g', avg(x)) FROM gaze"), "1.5");
}

TEST(GazeControl, PausesForAsLongAsTheTrackerIsSilent) {
  int silent_pauses = 0;
  Lab lab{.observer =
              [&](FakeStation& station, const Trial& trial) {
                const bool stalls =
                    !is_page(trial) && trial.place.slot == 7 && trial.place.attempt == 1;
                EXPECT_TRUE(is_page(trial) || silent_pauses == 0);
                if (stalls) silent_pauses = 3;
                if (words_of(trial).find("has stalled") != std::string::npos) --silent_pauses;
                if (silent_pauses > 0) station.look = [](double) { return silence; };
                if (!stalls) attentive(station, trial);
              },
          .tracked = true};
  lab.run();
  EXPECT_EQ(lab.set_aside(), "7 tracker lost");
  EXPECT_EQ(lab.query("SELECT count(*) FROM events WHERE kind = 'paused'"), "3");
}

TEST(GazeControl, OnlyRecordsInFreeViewing) {
  Lab lab{.protocol = short_study() + "gaze: free\n",
          .observer =
              [](FakeStation& station, const Trial& trial) {
                station.look = [](double) { return at(8); };
                attentive(station, trial);
              },
          .tracked = true};
  lab.run();
  EXPECT_EQ(lab.set_aside() + lab.events(), "completed");
  EXPECT_EQ(lab.query("SELECT count(*) FROM gaze_samples"), "12");
}

}  // namespace
}  // namespace limen::test
