#include "app/data/category_data.h"

#include <gmock/gmock.h>

#include "tests/support/lab.h"

namespace limen::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

/// 90 good trials in three conditions, so that the next row is on line 92.
std::string good() {
  std::string csv = "Subj_idx,Stimulus,Response,Confidence,Difficulty,Orientation,Task\n";
  for (int round = 0; round < 30; ++round)
    csv += "1,1,1,4,10,0.5,B\n1,2,2,1,2,-20,B\n1,2,2,1,3,9,B\n";
  return csv;
}

CategoryData data_of(const std::string& csv, const CategoryReading& reading = {},
                     Reading table = {}) {
  Folder folder;
  table.purpose = Reading::Purpose::fit;
  return category_data(read_responses({folder.write("a.csv", csv)}, table), {}, reading);
}

TEST(CategoryData, CodesResponsesRepeatsAndConditions) {
  const CategoryData data = data_of(good());
  EXPECT_THAT(data.conditions, ElementsAre(Value{2}, Value{3}, Value{10}));
  const std::vector<CategoryTrial>& trials = data.observers.front().trials;
  EXPECT_THAT(std::vector(trials.begin(), trials.begin() + 3),
              ElementsAre(testing::FieldsAre(2, 0.5, 0, false),
                          testing::FieldsAre(0, -20, 4, false), testing::FieldsAre(1, 9, 4, true)));
  EXPECT_THAT(data.warnings, Contains(HasSubstr("only 90 trials")));
  EXPECT_THAT(data.warnings, Contains(HasSubstr("never answered category 1 with confidence 3")));
}

TEST(CategoryData, NamesTheLineAndColumnOfABadValue) {
  for (const auto& [row, message] :
       {std::pair{"1,1,1,5,2,0,B", "column Confidence: 5 is not a whole number from 1 to 4"},
        {"1,1,1,2.5,2,0,B", "column Confidence: 2.5 is not"},
        {"1,1,3,1,2,0,B", "column Response: 3 is not 1 or 2"},
        {"1,1,1,1,hard,0,B", "column Difficulty: 'hard' is not one of the conditions 2, 3, 10"},
        {"1,1,1,,2,0,B", "column Confidence: the value is missing"},
        {"1,1,NaN,1,2,0,B", "column Response: the value is missing"},
        {"1,1,1,1,,0,B", "column Difficulty: the value is missing"},
        {"1,1,1,1,2,left,B", "column Orientation: 'left' is not a number"},
        {"1,1,1,1,2,175,B", "column Orientation: 175 is out of range"},
        {"2,1,1,1,2,0,A", "column Task: a here but b above"}}) {
    EXPECT_THAT(refusal([csv = good() + row] { data_of(csv); }),
                HasSubstr(std::string("a.csv:92: ") + message));
  }
  const std::string stray = good() + good().substr(good().find('\n') + 1) + "1,1,1,1,22,0,B";
  EXPECT_THAT(refusal([&] { data_of(stray); }),
              HasSubstr("a.csv:182: column Difficulty: '22' is not one of"));
}

TEST(CategoryData, TakesWhatItRefusedOnceAnOptionSettlesIt) {
  EXPECT_THAT(data_of(good() + "1,1,1,,2,0,B", {.drop_missing = true}).notes,
              Contains("Left out 1 trial with a missing value."));
  EXPECT_EQ(data_of(good() + "1,1,2,5,2,0,B", {.confidence_levels = 5})
                .observers.front()
                .trials.back()
                .response,
            9);
  EXPECT_EQ(
      data_of(good() + "1,1,1,1,2,0,A", {}, {.where = {"task=b"}}).observers.front().trials.size(),
      90);
  EXPECT_EQ(
      data_of(good(), {.conditions = {"10", "3", "2"}}).observers.front().trials.front().condition,
      0);
}

TEST(CategoryData, ReadsAnyCsvWhoseColumnsAreNamed) {
  const std::string csv = "who;tilt;answer;attention\nann;1,5;1;on\nann;-20;2;off\n";
  EXPECT_THAT(refusal([&] { data_of(csv); }), HasSubstr("--columns"));
  const CategoryData data = data_of(
      csv, {},
      {.columns = {"observer=who", "orientation=tilt", "choice=answer", "condition=attention"}});
  EXPECT_FALSE(data.with_confidence);
  EXPECT_THAT(data.observers.front().trials, ElementsAre(testing::FieldsAre(1, 1.5, 0, false),
                                                         testing::FieldsAre(0, -20, 1, false)));
}

TEST(CategoryData, RefusesContrastsMixedWithinACondition) {
  const std::string csv =
      "Subj_idx,Response,Orientation,Difficulty,Contrast\n1,1,0,1,0.1\n1,1,0,2,0.2\n2,1,0,1,0.3\n";
  EXPECT_EQ(data_of(csv).observers.size(), 2);
  EXPECT_THAT(refusal([&] { data_of(csv + "1,1,0,1,0.4"); }),
              HasSubstr("a.csv:5: column Contrast: 0.4 here but 0.1 above"));
}

TEST(CategoryData, TakesAnObserversTestTrialsThatWereOnTimeWithTheProtocolsCategories) {
  Lab lab;
  lab.protocol = edited(lab.protocol, "sd: 12 deg", "sd: 15 deg");
  lab.rig.repeats_late_trials = false;
  lab.observer = [](FakeStation& station, const Trial& trial) {
    const auto late =
        trial.place.slot == 2 && trial.place.session == 4 ? std::ssize(station.shown) + 7 : -1;
    station.interval_ms = [=](int flip) { return flip == late ? 20 : 10; };
    attentive(station, trial);
  };
  for (int session = 1; session <= 4; ++session) lab.run();
  const Responses responses = read_responses({lab.file()}, {Reading::Purpose::fit});
  const CategoryData data = category_data(responses, {}, {});
  EXPECT_EQ(data.observers.front().trials.size(), 11);
  EXPECT_EQ(data.observers.front().design.category_sds[1], 15);
  EXPECT_THAT(data.conditions, ElementsAre(Value{"valid"}, Value{"neutral"}, Value{"invalid"}));
  EXPECT_THAT(data.notes, Contains("Left out 1 trial with a frame out of time."));
  EXPECT_THAT(refusal([&] { category_data(responses, {.block = "staircase"}, {}); }),
              HasSubstr("a staircase varied these trials"));
}

}  // namespace
}  // namespace limen::test
