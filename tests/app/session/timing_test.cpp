#include <gmock/gmock.h>

#include "app/rig/inspection.h"
#include "tests/support/lab.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A trial of the short study has 2 frames of fixation, 11 critical ones and 1 of delay.
constexpr int first_critical = 2;
constexpr int critical_frames = 11;

/// Gives frames `first` to `last` of the coming trial this length.
void spoil(FakeStation& station, int first, int last, double milliseconds) {
  station.interval_ms = [=, start = std::ssize(station.shown)](int flip) {
    return flip > start + first && flip <= start + last + 1 ? milliseconds : 10;
  };
}

FakeStation::Script late_in(const std::function<bool(const Place&)>& chosen) {
  return [=](FakeStation& station, const Trial& trial) {
    if (!is_page(trial) && chosen(trial.place)) spoil(station, 6, 6, 20);
    attentive(station, trial);
  };
}

TEST(Timing, FlagsEveryTrialThatAFaultTouchesAndNoOther) {
  for_all([] {
    // A late flip, 60 Hz, 75 Hz, 120 Hz, no vertical sync, and lost focus.
    constexpr std::array lengths{20.0, 1000 / 60.0, 1000 / 75.0, 1000 / 120.0, 0.7, 10.0};
    const double length = lengths.at(whole_between(0, 5));
    const int slot = whole_between(1, 12);
    const int frame = whole_between(0, 30);
    const bool one_frame = length == 20;
    Lab lab;
    lab.observer = but_in_trial(slot, [&](FakeStation& station, const Trial& trial) {
      if (length == 10) return station.send(InputEvent::Kind::focus_lost, 10 * frame - 140);
      spoil(station, one_frame ? frame : 0, one_frame ? frame : 13, length);
      attentive(station, trial);
    });
    lab.run();
    const bool harmless =
        one_frame && (frame < first_critical || frame >= first_critical + critical_frames);
    RC_ASSERT(lab.set_aside() ==
              (harmless ? "" : std::to_string(slot) + (length == 10 ? " lost focus" : " late")));
    RC_ASSERT(
        lab.query(
            "SELECT count(DISTINCT slot) || ' ' || sum(timing_ok) FROM attempts WHERE trial") ==
        "12 12");
  });
}

TEST(Timing, KeepsALateTrialOnFileButOutOfTheStaircaseAndTheData) {
  Lab lab;
  lab.observer = late_in([](const Place& place) { return place.slot == 12 && place.attempt == 1; });
  lab.run();
  EXPECT_EQ(lab.query("SELECT timing_ok || ' ' || dropped_frames || ' ' || (rt > 0) FROM attempts "
                      "WHERE status = 'late'"),
            "0 1 1");
  EXPECT_EQ(lab.query("SELECT count(*) || ' ' || count(DISTINCT staircase_level) FROM attempts "
                      "WHERE slot = 12"),
            "2 1");
  EXPECT_EQ(lab.query("SELECT count(DISTINCT attempt_id) FROM staircase_states"), "12");
  EXPECT_EQ(lab.query("SELECT count(*) FROM trials"), "12");
  EXPECT_EQ(lab.events(), "completed");
}

TEST(Timing, ResumesAfterALateTrialAsAnUnbrokenRunGoesOn) {
  const auto fifth =
      late_in([](const Place& place) { return place.slot == 5 && place.attempt == 1; });
  Lab unbroken{.observer = fifth};
  unbroken.run();
  Lab lab{.observer = [&](FakeStation& station, const Trial& trial) {
    if (trial.place.slot == 6) throw std::bad_alloc();
    fifth(station, trial);
  }};
  EXPECT_THROW(lab.run(), std::bad_alloc);
  lab.observer = fifth;
  lab.run();
  const char* plans = "SELECT group_concat(plan) FROM presentations";
  EXPECT_EQ(lab.query(plans), unbroken.query(plans));
}

TEST(Timing, OnlyMarksALateTrialIfTheRigSaysSoAndNeverInAPilot) {
  const auto fifth = late_in([](const Place& place) { return place.slot == 5; });
  Lab lab{
      .rig = rig_with("gamma:\n  source: assumed", "late_trials: keep\ngamma:\n  source: measured"),
      .observer = fifth};
  lab.run();
  EXPECT_EQ(lab.query("SELECT group_concat(trial) FROM trials WHERE NOT timing_ok"), "5");
  Lab pilot{.observer = late_in([](const Place&) { return true; })};
  pilot.enrolment.kind = FileKind::pilot;
  pilot.run();
  EXPECT_EQ(pilot.set_aside() + pilot.events(), "completed");
}

TEST(Timing, PausesADisplayThatKeepsFailingButNotOneThatFailsNowAndThen) {
  for (const int every : {2, 4}) {
    Lab lab{.observer = late_in(
                [=](const Place& place) { return place.attempt == 1 && place.slot % every == 0; })};
    lab.run();
    EXPECT_EQ(lab.query("SELECT count(*) FROM events WHERE detail LIKE '%keeps missing frames%'"),
              every == 2 ? "1" : "0");
  }
}

TEST(Timing, SetsAsideTheTrialInWhichTheRigFailedAndWaitsUntilItIsMended) {
  int pauses = 0;
  const auto night_light = but_in_trial(4, [](FakeStation& station, const Trial& trial) {
    station.trouble = "the ramp has changed.";
    attentive(station, trial);
  });
  Lab lab{.observer = [&](FakeStation& station, const Trial& trial) {
    EXPECT_TRUE(is_page(trial) || !station.trouble);
    if (words_of(trial).find("the ramp") != std::string::npos && ++pauses == 2)
      station.trouble.reset();
    night_light(station, trial);
  }};
  lab.run();
  EXPECT_EQ(lab.set_aside(), "4 rig fault");
  EXPECT_THAT(lab.terminal, HasSubstr("Paused: the ramp has changed."));
}

Inspection inspected(const std::function<double(int)>& interval_ms) {
  FakeStation station;
  station.interval_ms = interval_ms;
  return inspect_timing(station, reference_rig(), {{"blank"}, {"gabors"}});
}

TEST(Inspection, PassesASteadyDisplayAndBlamesMissedFlipsOnTheirScene) {
  const Inspection steady = inspected([](int flip) { return 10 + (flip % 2 == 0 ? 0.1 : -0.1); });
  EXPECT_THAT(steady.problems, IsEmpty());
  EXPECT_NEAR(steady.refresh.sd.count(), 1e-4, 1e-6);
  // The refresh takes 151 flips, and each scene 301.
  const Inspection strained =
      inspected([](int flip) { return flip == 500 || flip == 600 ? 20 : 10; });
  EXPECT_EQ(strained.loads[0].missed, 0);
  EXPECT_THAT(strained.problems,
              ElementsAre(HasSubstr("missed 2 flips in 300 frames of 'gabors'")));
}

TEST(Inspection, FindsATrackerThatARunWouldTakeForStalled) {
  for (const int every : {1, 60}) {
    FakeStation station([=](FakeStation& self, const Trial&) {
      self.look = [=](double time) {
        return FakeStation::Look{.sent = static_cast<int>(time) % every == 0};
      };
    });
    station.tracked = true;
    const Inspection found = inspect_timing(station, reference_rig(), {{"blank"}});
    EXPECT_NEAR(found.gaze.value().rate.value, 1000.0 / every, 1e-6);
    EXPECT_EQ(found.problems.size(), every == 60 ? 1 : 0);
  }
}

TEST(Inspection, GivesFiguresAndARemedyForAnotherRateOrNoSync) {
  const Inspection slow = inspected([](int) { return 1000 / 60.0; });
  EXPECT_NEAR(slow.refresh.rate.value, 60, 1e-3);
  EXPECT_THAT(slow.problems, ElementsAre(HasSubstr("runs at 60 Hz. Change")));
  const Inspection loose = inspected([](int) { return 0.7; });
  EXPECT_FALSE(loose.loads[1].missed);
  EXPECT_THAT(loose.problems, ElementsAre(HasSubstr("Turn on vertical sync")));
}

}  // namespace
}  // namespace limen::test
