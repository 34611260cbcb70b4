#include "tests/support/custom.h"

#include <gmock/gmock.h>

#include "tests/support/lab.h"

namespace limen::test {
namespace {

using testing::HasSubstr;

/// Answers wrongly in this many trials, and then rightly. Keeps the words of each page.
FakeStation::Script learner(int errors, std::string* pages = nullptr) {
  return [left = std::make_shared<int>(errors), pages](FakeStation& station, const Trial& trial) {
    if (trial.answers.empty()) return;
    if (is_page(trial) && pages != nullptr) *pages += words_of(trial);
    *left -= is_page(trial) ? 0 : 1;
    station.press(
        std::ranges::find(trial.answers, is_page(trial) || *left < 0, &Answer::correct)->key, 400);
  };
}

constexpr const char* blocks_run =
    "SELECT group_concat(name) FROM (SELECT block_name || ' ' || sum(correct) AS name FROM trials "
    "GROUP BY block)";

TEST(Criterion, RepeatsABlockUntilItIsMet) {
  std::string pages;
  Lab lab{.protocol =
              custom_with({{"trials: 12", "trials: 2, practice: {trials: 4, until: 75% correct}"}}),
          .observer = learner(6, &pages)};
  lab.run();
  EXPECT_EQ(lab.query(blocks_run), "practice 0,practice 2,practice 4,test 2");
  EXPECT_EQ(lab.events(), "completed");
  EXPECT_THAT(pages, HasSubstr("Block 2 of 2"));
}

TEST(Criterion, RepeatsAddToTheTrialsOfTheSession) {
  Lab lab{.protocol = custom_with(
              {{"trials: 12", "trials: 2, practice: {trials: 4, until: 75% correct}"}})};
  lab.observer = [answer = learner(6), leaves = false](FakeStation& station,
                                                       const Trial& trial) mutable {
    leaves = leaves || (!is_page(trial) && trial.place.block == 3);
    leaves ? station.press(Key::escape, -500) : answer(station, trial);
  };
  lab.run();
  lab.observer = learner(0);
  lab.run();
  EXPECT_THAT(lab.terminal, HasSubstr("resuming at trial 9 of 14"));
}

TEST(Criterion, ThatIsNeverMetIsWarnedOfOnce) {
  Lab lab{.protocol = custom_with(
              {{"trials: 12", "trials: 2, practice: {trials: 4, until: 75% correct, at_most: 2}"}}),
          .observer = learner(8)};
  lab.run();
  EXPECT_EQ(lab.query(blocks_run), "practice 0,practice 0,test 2");
  EXPECT_EQ(lab.events(),
            "warning The observer did not reach 75% correct in 2 practice blocks. The session goes "
            "on., completed");
}

TEST(Groups, GoByTheObserversNumberAndReachTheInstructions) {
  std::string pages;
  Lab lab{.protocol = custom_with(
              {{"variables:",
                "  hand: {levels: [left, right], order: between observers}\nvariables:\n  key: "
                "if(hand == left, 'F', 'J')"},
               {"trials: 12", "trials: 2, instructions: 'Use your {hand} hand, on {key}.'"}}),
          .observer = learner(0, &pages)};
  lab.enrolment.observer = "pilot";
  EXPECT_THAT(refusal([&] { lab.run(); }), HasSubstr("Number the observers in turn"));
  lab.enrolment.observer = "S04";
  lab.run();
  EXPECT_THAT(pages, HasSubstr("Use your right hand, on J."));
  EXPECT_THAT(lab.terminal, HasSubstr("with hand right"));
  EXPECT_EQ(lab.query("SELECT group_concat(hand) FROM trials"), "right,right");
}

TEST(Anticipations, AreCountedAndAreNoAnswer) {
  Lab lab{.protocol = custom_with({{"trials: 12", "trials: 2"}})};
  lab.observer = [right = learner(0)](FakeStation& station, const Trial& trial) {
    if (!is_page(trial) && trial.place.slot == 2) station.press(trial.answers[0].key, -30);
    right(station, trial);
  };
  lab.run();
  EXPECT_EQ(lab.query("SELECT group_concat(early_presses || ' ' || round(rt, 3)) FROM trials"),
            "0 0.4,1 0.4");
}

TEST(Variables, MayHaveTheNamesOfOtherTablesColumnsOrOfSqlsWords) {
  Lab lab{.protocol = custom_with(
              {{"contrast: 0.2", "contrast: 0.2\n  status: 1\n  model: 2\n  id: 3\n  select: 4"}}),
          .observer = learner(0)};
  lab.run();
  EXPECT_EQ(lab.query("SELECT DISTINCT status || model || id || \"select\" FROM trials"), "1234");
}

TEST(Variables, CannotBeAddedOnceAnObserverHasAFile) {
  Lab lab{.protocol = custom_with({{"- blocks: [test]", "- {blocks: [test], count: 2}"}}),
          .observer = learner(0)};
  lab.run();
  lab.protocol = edited(lab.protocol, "contrast: 0.2", "contrast: 0.2\n  spare: 1");
  EXPECT_THAT(refusal([&] { lab.run(); }), HasSubstr("has the columns side, contrast, response"));
}

}  // namespace
}  // namespace limen::test
