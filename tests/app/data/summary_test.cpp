#include "app/data/summary.h"

#include <gmock/gmock.h>

#include "tests/support/lab.h"

namespace limen::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

Summary summary_of(const std::filesystem::path& data, const Selection& selection = {}) {
  return summarise(read_responses({data}), selection);
}

TEST(Summary, WeightsObserversEqually) {
  Folder folder;
  const Summary summary =
      summary_of(folder.write("a.csv",
                              "Subj_idx,Stimulus,Response,Confidence,RT_decConf,Difficulty\n"
                              "7,1,1,4,0.5,10\n7,1,1,4,0.5,10\n7,2,1,1,0.8,10\n007,2,1,1,1,10\n007,"
                              "2,NaN,NaN,NaN,10\n7,1,1,2,1,2\n"));
  ASSERT_EQ(summary.conditions.size(), 2);
  const Summary::Condition& tenth = summary.conditions[1];
  EXPECT_EQ(tenth.cue, Value{10});
  EXPECT_EQ(tenth.trials, 4);
  EXPECT_DOUBLE_EQ(tenth.accuracy.value().value(), 1.0 / 3);
  EXPECT_DOUBLE_EQ(tenth.confidence.value().value(), 2);
  EXPECT_DOUBLE_EQ(tenth.rt.value().value(), 0.8);
  EXPECT_THAT(summary.notes, Contains(HasSubstr("Left out 1 trial whose")));
}

TEST(Summary, RefusesResponsesCodedUnlikeTheStimuli) {
  Folder folder;
  const std::string file = folder.write("a.csv", "Subj_idx,Stimulus,Response\n1,1,0\n1,2,1\n");
  EXPECT_THAT(refusal([&] { summary_of(file); }),
              HasSubstr("Stimulus is coded 1, 2 but Response 0, 1"));
}

TEST(Summary, PointsOutReversedKeysAndCodesForMissingValues) {
  std::string csv = "Subj_idx,Stimulus,Response,Confidence,RT_dec\n1.0,1,0,99,-1\n";
  for (int trial = 0; trial < 10; ++trial) csv += "1,1,2,3,0.5\n1,2,1,3,0.5\n";
  Folder folder;
  const Summary summary = summary_of(folder.write("a.csv", csv));
  EXPECT_EQ(summary.observers.size(), 1);
  EXPECT_EQ(summary.conditions.front().rt.value(), 0.5);
  for (const char* note :
       {"below chance", "Responses other than 1, 2", "from 3 to 99", "1 negative response time"})
    EXPECT_THAT(summary.notes, Contains(HasSubstr(note)));
}

TEST(Summary, UsesTestBlocksAndNeverPoolsContrasts) {
  Lab lab;
  for (const std::optional<double> level : {std::optional<double>{}, {}, {0.2}, {0.3}}) {
    lab.enrolment.level = level;
    lab.run();
  }
  const Summary summary = summary_of(lab.file());
  EXPECT_EQ(summary.observers.size(), 2);
  EXPECT_EQ(summary.conditions.at(0).trials, 4);
  EXPECT_EQ(summary.conditions.at(0).accuracy.value(), 1);
  EXPECT_EQ(summary.conditions.at(2).accuracy.value(), 0);
  EXPECT_THAT(summary.notes, Contains(HasSubstr("Left out 24 staircase trials")));
  EXPECT_THAT(summary.notes, Contains(HasSubstr("6 trials of S01 at contrast 0.3")));
  EXPECT_EQ(summary_of(lab.file(), {.contrast = 0.3}).observers.at(0).contrast, 0.3);
  EXPECT_EQ(summary_of(lab.file(), {.block = "staircase"}).conditions.at(0).trials, 16);
}

TEST(Summary, SaysThatTheStimulusChanged) {
  Lab lab;
  lab.run();
  lab.options["--accept-change"] = "too hard";
  lab.protocol = edited(lab.protocol, "80 ms", "500 ms");
  lab.run();
  EXPECT_THAT(
      summary_of(lab.file()).notes,
      Contains(HasSubstr("session 2: protocol timing.attention.stimulus: 80 ms -> 500 ms")));
  lab.enrolment.observer = "S02";
  lab.protocol = short_study();
  lab.run();
  EXPECT_THAT(
      summary_of(lab.folder.path()).notes,
      Contains(HasSubstr("from S01 to S02: protocol timing.attention.stimulus: 500 ms -> 80 ms")));
}

TEST(Summary, TakesOnlyTheRealFilesOfAMixedFolder) {
  Lab lab;
  for (const FileKind kind : {FileKind::real, FileKind::pilot, FileKind::simulated}) {
    lab.enrolment.kind = kind;
    lab.run();
  }
  const Summary summary = summary_of(lab.folder.path(), {.block = "staircase"});
  EXPECT_EQ(summary.kind, "real");
  EXPECT_EQ(summary.timing.on_time, 12);
  EXPECT_THAT(summary.notes, Contains(HasSubstr("Left out 1 pilot file")));
}

TEST(Summary, RefusesACopyOfAnObserverBesideTheOriginal) {
  Lab lab;
  lab.run();
  copy(lab.file(), lab.folder / "short/S01 (copy).sqlite");
  EXPECT_THAT(refusal([&] { summary_of(lab.folder.path()); }),
              HasSubstr("observer S01 is also in"));
}

}  // namespace
}  // namespace limen::test
