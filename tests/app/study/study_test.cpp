#include "app/study/study.h"

#include <gmock/gmock.h>

#include "tests/support/lab.h"

namespace limen::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

std::string refusal_of(Lab& lab, const std::string& typed = "") {
  return refusal([&] { lab.run(typed); });
}

constexpr const char* test_contrasts =
    "SELECT group_concat(DISTINCT contrast) FROM trials WHERE block_name = 'test'";

TEST(Study, ConfirmsANewObserverAndWritesNothingUntilThen) {
  Lab lab;
  lab.options.clear();
  EXPECT_THAT(refusal_of(lab), HasSubstr("pass --new"));
  EXPECT_THAT(refusal_of(lab, "yes\nno\n"), HasSubstr("the answer was not yes"));
  EXPECT_TRUE(is_empty(lab.folder.path()));
  EXPECT_EQ(lab.run("y\nYES\n"), 1);
  EXPECT_THAT(lab.terminal, HasSubstr("Data: " + lab.file().string()));
  EXPECT_THAT(refusal_of(lab), HasSubstr("pass --yes"));
  EXPECT_THAT(lab.terminal, ContainsRegex("S01, session 2 of 4, last run on [0-9]{4}-"));
}

TEST(Study, RefusesAnIdThatIsUnsafeOrDiffersOnlyInCase) {
  Lab lab;
  lab.run();
  lab.enrolment.observer = "s01";
  EXPECT_THAT(refusal_of(lab), HasSubstr("differs from the existing 'S01' only in letter case"));
  for (const char* id : {"", "../S02", "S 02", "S02.pilot", "-S", "Zoë", "a'b", "=1"}) {
    lab.enrolment.observer = id;
    EXPECT_THAT(refusal_of(lab), HasSubstr("not a safe file name"));
  }
}

TEST(Study, DoesNotStartAnObserverAgainWhenGivenTheirOwnFolder) {
  Lab lab;
  lab.run();
  lab.enrolment.data /= "short";
  EXPECT_THAT(refusal_of(lab), HasSubstr("Give the folder above"));
}

TEST(Study, RunsOnAnAssumedGammaOnlyWhenAskedAndMarksTheTrials) {
  Lab lab;
  lab.rig = reference_rig();
  EXPECT_THAT(refusal_of(lab), HasSubstr("pass --assumed-gamma"));
  lab.run("yes\n");
  EXPECT_EQ(lab.query("SELECT group_concat(DISTINCT gamma) FROM trials"), "assumed");
}

TEST(Study, AsksAPilotNothingAndKeepsItsDataApart) {
  Lab lab;
  lab.options.clear();
  lab.rig = reference_rig();
  lab.enrolment.kind = FileKind::pilot;
  for (int session = 1; session <= 4; ++session) EXPECT_EQ(lab.run(), session);
  EXPECT_EQ(lab.file().filename(), "S01.pilot.sqlite");
  EXPECT_EQ(lab.query("SELECT group_concat(DISTINCT kind) || count(timing_ok) FROM trials"),
            "pilot0");
  EXPECT_THAT(refusal_of(lab), HasSubstr("has done every session"));
  lab.enrolment.start_over = true;
  EXPECT_EQ(lab.run(), 1);
  EXPECT_EQ(lab.query("SELECT count(*) FROM trials"), "12");
}

TEST(Study, RefusesAFileRenamedToAnotherKind) {
  Lab lab;
  lab.run();
  const std::filesystem::path real = lab.file();
  lab.enrolment.kind = FileKind::pilot;
  lab.enrolment.start_over = true;
  rename(real, lab.file());
  EXPECT_THAT(refusal_of(lab), HasSubstr("it holds the real data of S01"));
}

TEST(Study, RefusesARealObserverOnAnotherRefreshRate) {
  Lab lab;
  lab.observer = [](FakeStation& station, const Trial& trial) {
    EXPECT_TRUE(is_page(trial));
    station.interval_ms = [](int) { return 1000.0 / 60; };
  };
  EXPECT_THAT([&] { lab.run(); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("runs at 60 Hz")));
  EXPECT_TRUE(is_empty(lab.folder.path()));
}

TEST(Study, ShowsAChangeAndStoresItWithItsReason) {
  Lab lab;
  lab.run();
  lab.protocol = "# Comments do not count.\n" + edited(lab.protocol, "cue: 20 ms", "cue: 30 ms");
  lab.rig = parse_rig({"rig.yaml", edited(lab.rig.source.text, "57 cm", "60 cm")}, {});
  EXPECT_THAT(refusal_of(lab), HasSubstr("pass --accept-change"));
  EXPECT_THAT(lab.terminal, AllOf(HasSubstr("timing.attention.cue: 20 ms -> 30 ms"),
                                  HasSubstr("rig distance: 57 cm -> 60 cm")));
  lab.run("Robert's chin rest'); DROP TABLE runs\n");
  EXPECT_EQ(lab.query("SELECT group_concat(change_reason) FROM runs"),
            "Robert's chin rest'); DROP TABLE runs");
  EXPECT_EQ(lab.query("SELECT protocol_text FROM runs WHERE id = 1"), short_study());
  EXPECT_EQ(lab.query("SELECT protocol_text FROM runs WHERE id = 2"), lab.protocol);
  EXPECT_EQ(lab.run(), 3);
}

TEST(Study, RefusesAChangeToWhatFinishedTrialsMean) {
  Lab lab;
  lab.options["--accept-change"] = "because";
  lab.run();
  for (const auto& [from, to] : {std::pair{"count: 11", "count: 12"},
                                 {"trials: 12", "trials: 18"},
                                 {"sd: 12 deg", "sd: 10 deg"},
                                 {"valid: 4", "valid: 1"},
                                 {"[staircase]", "[staircase, staircase]"}}) {
    lab.protocol = edited(short_study(), from, to);
    EXPECT_THAT(refusal_of(lab), HasSubstr("Undo that change")) << to;
  }
  lab.protocol = edited(short_study(), "trials: 6", "trials: 18");
  EXPECT_EQ(lab.run(), 2);
}

TEST(Study, HoldsTheScreeningsProposalForAllLaterSessions) {
  Lab lab;
  lab.options.erase("--accept-screening");
  lab.run();
  lab.run();
  EXPECT_THAT(lab.terminal,
              AllOf(testing::Not(HasSubstr("Proposed")), HasSubstr("The next run will ask again")));
  EXPECT_THAT(refusal_of(lab), HasSubstr("pass --accept-screening"));
  lab.run("yes\nyes\n");
  lab.run();
  EXPECT_EQ(lab.query(test_contrasts), lab.query("SELECT group_concat(proposal) FROM decisions"));
}

TEST(Study, StoresAnOverrideBesideTheProposal) {
  Lab lab;
  lab.options.erase("--accept-screening");
  lab.run();
  lab.run("yes\n35\n0.123\n");
  EXPECT_THAT(lab.terminal, HasSubstr("A contrast is a number above 0 and up to 1"));
  lab.run();
  lab.run();
  EXPECT_EQ(lab.query(test_contrasts), "0.123");
  EXPECT_EQ(lab.query("SELECT decided_by FROM decisions WHERE proposal != level"), "experimenter");
}

TEST(Study, StopsAnIneligibleObserverUnlessGivenAContrastWhichThenHolds) {
  Lab lab;
  lab.protocol = edited(lab.protocol, "gap_margin: 0 sd", "gap_margin: 50 sd");
  lab.run();
  lab.run();
  EXPECT_THAT(lab.terminal, HasSubstr("Proposed: not eligible"));
  EXPECT_THAT(refusal_of(lab), HasSubstr("S01 was found not eligible"));
  lab.enrolment.level = 0.25;
  lab.run();
  lab.enrolment.level.reset();
  lab.run();
  EXPECT_EQ(lab.query(test_contrasts), "0.25");
}

TEST(Study, ShowsTheScreeningThatAnEarlyOverrideSetsAside) {
  Lab lab;
  lab.enrolment.level = 0.9;
  lab.run();
  EXPECT_THAT(lab.terminal, HasSubstr("Screened sessions, which this is not, run at contrast 0.9"));
  lab.enrolment.level.reset();
  lab.run();
  EXPECT_THAT(lab.terminal,
              AllOf(HasSubstr("Proposed: contrast"), HasSubstr("overridden this with 0.9")));
  lab.run();
  EXPECT_EQ(lab.query(test_contrasts), "0.9");
  EXPECT_EQ(lab.query("SELECT count(*) || ' ' || count(proposal) FROM decisions"), "2 1");
}

TEST(Study, OffersAVoidedSessionAgainWithFreshDrawsAndAFreshStaircase) {
  Lab lab;
  lab.run();
  const std::string first = lab.query("SELECT orientation FROM trials");
  Writer(lab.file()).add_void(1, 1, "asleep");
  EXPECT_EQ(lab.query("SELECT count(*) FROM trials"), "0");
  EXPECT_EQ(lab.run(), 1);
  EXPECT_NE(lab.query("SELECT orientation FROM trials"), first);
  EXPECT_EQ(lab.query("SELECT count(DISTINCT staircase_level) FROM attempts WHERE slot = 1"), "1");
  EXPECT_EQ(lab.query("SELECT count(*) FROM attempts"), "24");
}

TEST(Study, ScreensAgainAfterAStaircaseSessionIsRedone) {
  Lab lab;
  lab.run();
  lab.run();
  Writer(lab.file()).add_void(1, 1, "asleep");
  EXPECT_EQ(lab.run(), 1);
  EXPECT_EQ(lab.query("SELECT count(DISTINCT curves) FROM decisions"), "2");
}

}  // namespace
}  // namespace limen::test
