#include "app/session/trial_loop.h"

#include <gmock/gmock.h>

#include <algorithm>

#include "tests/support/fake_station.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using Kind = InputEvent::Kind;
constexpr Key left{80};
constexpr Key right{79};

/// Each epoch has a background of its own: 1, 2, 3, then 4, or 5 after an error.
Trial trial_of(int stimulus_frames = 10) {
  return {.epochs = {{"fixation", Frames{20}, {{1}}},
                     {"stimulus", Frames{stimulus_frames}, {{2}}, std::nullopt, true},
                     {"response", std::nullopt, {{3}}},
                     {"feedback", Frames{5}, {{4}}, Scene{{5}}}},
          .answers = {{left, false}, {right, true}},
          .refresh = {100}};
}

std::ptrdiff_t frames_of(const FakeStation& station, double background) {
  return std::ranges::count(station.shown, background,
                            [](const auto& frame) { return frame.first.background.value; });
}

Outcome present(FakeStation& station) {
  return TrialLoop(station, TrialLoop::Focus::required).present(trial_of());
}

void answer_rightly(FakeStation& station, const Trial& /*trial*/) { station.press(right, 400); }

TEST(TrialLoop, GivesEveryStimulusItsFramesAndBlamesADropOnItsOwnTrial) {
  FakeStation station(answer_rightly);
  TrialLoop loop(station, TrialLoop::Focus::required);
  for (int trial = 0; trial < 5; ++trial) {
    station.shown.clear();
    station.interval_ms = [=](int flip) { return trial == 2 && flip == 25 ? 20 : 10; };
    const Outcome outcome = loop.present(trial_of());
    EXPECT_EQ(frames_of(station, 2), 10);
    EXPECT_EQ(outcome.flips.size(), station.shown.size());
    EXPECT_EQ(outcome.dropped.value, trial == 2 ? 1 : 0);
    EXPECT_EQ(outcome.on_time, trial != 2);
  }
}

TEST(TrialLoop, JudgesTimingOnExactlyTheFramesOfCriticalEpochs) {
  for (int late = 1; late < 40; ++late) {
    FakeStation station(answer_rightly);
    station.interval_ms = [=](int flip) { return flip == late ? 20 : 10; };
    // Flips 21 to 30 end the stimulus's ten frames.
    EXPECT_EQ(present(station).on_time, late <= 20 || late > 30) << late;
  }
}

TEST(TrialLoop, StartsDriftAtOnsetAndTimesTheAnswerFromItsEvent) {
  for_all([] {
    const int frames = whole_between(1, 50);
    const double response_ms = between(0, 3000);
    FakeStation station([&](FakeStation& self, const Trial&) { self.press(left, response_ms); });
    const Outcome outcome =
        TrialLoop(station, TrialLoop::Focus::required).present(trial_of(frames));
    RC_ASSERT(frames_of(station, 2) == frames);
    RC_ASSERT(station.shown[20].second.time.count() == 0.0);
    RC_ASSERT(station.shown[19 + frames].second.time.count() == (frames - 1) / 100.0);
    RC_ASSERT(std::abs(outcome.response.value().time.value().count() - response_ms / 1000) < 1e-8);
    RC_ASSERT(frames_of(station, 5) == 5 && frames_of(station, 4) == 0);
  });
}

TEST(TrialLoop, LogsAnEarlyKeyButDoesNotTakeItForTheAnswer) {
  // The press at -2 ms is polled only after the wait has begun.
  for (const double early : {-50, -2}) {
    FakeStation station([&](FakeStation& self, const Trial&) {
      self.press(left, early);
      self.press(right, 400);
    });
    const Outcome outcome = present(station);
    EXPECT_TRUE(outcome.response.value().correct);
    EXPECT_DOUBLE_EQ(outcome.response.value().time.value().count(), 0.4);
    EXPECT_EQ(outcome.keys.size(), 2);
  }
}

TEST(TrialLoop, CountsAHeldKeyOnce) {
  int trials = 0;
  FakeStation station([&](FakeStation& self, const Trial&) {
    if (++trials == 2) return self.press(Key::escape, 2000);
    self.press(left, 300);
    for (int repeat = 0; repeat < 100; ++repeat)
      self.send(Kind::key_repeat, 330 + 30 * repeat, left);
  });
  EXPECT_DOUBLE_EQ(present(station).response.value().time.value().count(), 0.3);
  EXPECT_EQ(present(station).status, Status::interrupted);
}

TEST(TrialLoop, MarksTwoKeysAtOnceAsAmbiguous) {
  for (const auto& [second_ms, status] :
       {std::pair{400.0, Status::ambiguous}, {400.9, Status::ambiguous}, {405, Status::answered}}) {
    FakeStation station([second = second_ms](FakeStation& self, const Trial&) {
      self.press(left, 400);
      self.press(right, second);
    });
    const Outcome outcome = present(station);
    EXPECT_EQ(outcome.status, status);
    EXPECT_EQ(outcome.keys.size(), 2);
    EXPECT_FALSE(outcome.interruption);
  }
}

TEST(TrialLoop, KeepsAnAnswerThatComesBeforeAnEscape) {
  FakeStation station([](FakeStation& self, const Trial&) {
    self.press(right, 400);
    self.press(Key::escape, 420);
  });
  const Outcome outcome = present(station);
  EXPECT_EQ(outcome.status, Status::answered);
  EXPECT_EQ(outcome.interruption, Interruption::escape);
}

TEST(TrialLoop, IgnoresFocusInAPilot) {
  FakeStation station([](FakeStation& self, const Trial&) {
    self.send(Kind::focus_lost, -50);
    self.press(right, 400);
  });
  EXPECT_EQ(TrialLoop(station, TrialLoop::Focus::ignored).present(trial_of()).status,
            Status::answered);
  EXPECT_EQ(present(station).interruption, Interruption::focus_lost);
}

TEST(TrialLoop, GivesUpAfterTenMinutesWithoutAnAnswer) {
  FakeStation station;
  EXPECT_EQ(present(station).interruption, Interruption::unattended);
  EXPECT_EQ(frames_of(station, 3), 60'000);
}

}  // namespace
}  // namespace limen::test
