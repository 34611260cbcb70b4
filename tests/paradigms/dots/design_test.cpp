#include <gmock/gmock.h>

#include <set>

#include "paradigms/dots/task.h"
#include "paradigms/schedule.h"
#include "tests/support/protocols.h"

namespace limen::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;

/// The test trials of the first session, with every answer right.
std::vector<Trial> session_of(const Protocol& protocol, const Seed& seed = {}) {
  Schedule schedule(protocol, seed, {});
  std::vector<Trial> trials;
  while (const std::optional<Place> place = schedule.next_place(1)) {
    const Trial trial = schedule.plan(*place, {100}, {});
    schedule.record({*place, Status::answered, true, trial.staircase});
    if (trial.block_name == "test") trials.push_back(trial);
  }
  return trials;
}

Protocol shipped(const std::string& name) { return protocol_from(find_protocol(name).text); }

double number(const Trial& trial, const char* column) {
  return trial.values.contains(column) ? number_of(trial.values.at(column)).value_or(0) : 0;
}

TEST(DotProtocols, HaveThePapersConditionsWithBothSensesEquallyOften) {
  for (const auto& [name, conditions, blocks] : {std::tuple{"dots-all-deviate", 6, 6},
                                                 {"dots-one-deviates", 5, 5},
                                                 {"dots-set-size", 18, 18},
                                                 {"dots-deviation-count", 33, 33},
                                                 {"dots-interleaved", 6, 1},
                                                 {"dots-distractors", 15, 15},
                                                 {"dots-threshold-by-count", 15, 15},
                                                 {"dots-mixed-contrast", 12, 1}}) {
    std::map<Value, double> balance;
    std::set<std::pair<int, Value>> pairs;
    std::set<int> seen;
    for (const Trial& trial : session_of(shipped(name))) {
      balance[trial.values.at("condition")] += number(trial, "sign");
      pairs.emplace(trial.place.block, trial.values.at("condition"));
      seen.insert(trial.place.block);
    }
    EXPECT_THAT(balance, AllOf(testing::SizeIs(conditions), Each(testing::Pair(testing::_, 0))))
        << name;
    EXPECT_EQ(pairs.size(), conditions) << name;
    EXPECT_EQ(seen.size(), blocks) << name;
  }
}

TEST(DotProtocols, ShuffleTheirBlocksForEachObserverAndTellEachBlocksCondition) {
  const Protocol protocol = shipped("dots-set-size");
  std::set<Value> firsts;
  for (const char* observer : {"A", "B", "C", "D"}) {
    Schedule schedule(protocol, {1, observer}, {});
    const Trial trial = schedule.plan({.block = 2}, {100}, {});
    firsts.insert(trial.values.at("condition"));
    EXPECT_THAT(schedule.block({.block = 2}).reminder,
                AllOf(HasSubstr("Dots: " + text_of(trial.values.at("set_size"))),
                      HasSubstr("By: " + text_of(trial.values.at("deviation")) + "°")));
  }
  EXPECT_GT(firsts.size(), 2);
}

TEST(DotTrials, HaveTheDotsThatTheirRowSays) {
  for (const char* name : {"dots-distractors", "dots-mixed-contrast", "dots-threshold-by-count"}) {
    for (const Trial& trial : session_of(shipped(name))) {
      const std::vector<Dots::Dot>& dots = dots::dots_in(trial).dots;
      const double turn = number(trial, "sign") * number(trial, "deviation");
      double sum = 0;
      int dim = 0;
      for (const Dots::Dot& dot : dots) {
        sum += dot.turn.value;
        dim += dot.luminance.value < 100 ? 1 : 0;
        EXPECT_THAT(std::abs(dot.turn.value),
                    testing::AnyOf(std::abs(turn), number(trial, "distractor_deviation")));
      }
      ASSERT_EQ(dots.size(), number(trial, "set_size"));
      ASSERT_NEAR(sum, number(trial, "deviating") * turn, 1e-9);
      ASSERT_EQ(dim, number(trial, "noisy_items"));
      const Dots::Dot& target = dots.at(std::stoi(text_of(trial.values.at("targets"))) - 1);
      ASSERT_EQ(target.turn.value, turn);
      ASSERT_EQ(target.luminance.value < 100, number(trial, "target_noisy") == 1);
    }
  }
}

TEST(DotTrials, FillTheirRangesAndHeadBackAsOftenAsCheckSays) {
  const Protocol protocol =
      protocol_from(edited(find_protocol("dots-interleaved").text, "trials: 600", "trials: 6000"));
  std::set<double> jitters;
  std::set<double> directions;
  double heading_back = 0;
  for (const Trial& trial : session_of(protocol)) {
    const Dots& dots = dots::dots_in(trial);
    jitters.insert(60 * dots.dots.front().turning_point.y.value + 4.5 * 30);
    directions.insert(dots.dots.back().direction.value);
    const auto goes_left = [&](const Dots::Dot& dot) {
      return dots.offset_of(dot, Seconds{1}).x.value < 0;
    };
    heading_back += std::ranges::any_of(dots.dots, goes_left) ? 1.0 / 6000 : 0;
  }
  EXPECT_NEAR(*jitters.begin(), -2.5, 0.01);
  EXPECT_NEAR(*jitters.rbegin(), 2.5, 0.01);
  EXPECT_NEAR(*directions.begin(), -80, 0.3);
  EXPECT_NEAR(*directions.rbegin(), 80, 0.3);
  EXPECT_NEAR(protocol.main_block().task->outline().shares.at("heading_back"), heading_back, 0.018);
}

TEST(DotProtocols, RefuseWhatCannotBeShownByItsLine) {
  const std::string text = find_protocol("dots-set-size").text;
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"deviating: 1", "deviating: 9", "9 is more than the 8 dots"},
           {"deviating: 1", "deviating: 2", "more than the set_size 1"},
           {"deviating: 1", "deviating: 1.5", "whole number"},
           {"[19 deg, 38 deg, 76 deg]", "[19, 38]", "has no unit"},
           {"[19 deg, 38 deg, 76 deg]", "[19 deg, 200 deg]", "out of range"},
           {"[1, 2, 3, 4, 6, 8]", "[1, 2, 2]", "listed twice"},
           {"diameter: 5 arcmin", "diameter: 1 arcmin", "from 1 to 60 pixels"},
           {"luminance: white", "luminance: black", "no brighter than the background"},
           {"clockwise: [down, right]", "clockwise: [down, up]", "listed twice"},
           {"    order: blocked", "    ordre: blocked", "order"},
           {"    order: blocked", "    distractor_deviation: 9 deg\n    order: blocked",
            "every dot is a target"},
           {"trials: 40", "trials: 41", "multiple of 2"}}) {
    const std::string message_given =
        refusal([&, a = from, b = to] { protocol_from(edited(text, a, b)); });
    EXPECT_THAT(message_given,
                AllOf(HasSubstr("study.yaml:" + std::to_string(line_of(text, from)) + ':'),
                      HasSubstr(message)));
  }
  for (const auto& [from, to, message] : std::vector<std::array<std::string, 3>>{
           {"speed: 4 deg/s", "speed: 32 deg/s", "could leave the screen"},
           {"spacing: 40 arcmin", "spacing: 2 deg", "would reach the marks"},
           {"{set_size}", "{dots}", "stands for nothing"},
           {"order: blocked", "order: interleaved\n    noisy_items: 1", "dim_luminance"}}) {
    EXPECT_THAT(refusal([&, a = from, b = to] { protocol_from(edited(text, a, b)); }),
                HasSubstr(message));
  }
}

TEST(DotProtocols, LetAStaircaseVaryAnotherSettingInEachBlock) {
  std::string text = edited(find_protocol("dots-set-size").text, "    order: blocked",
                            "    order: blocked\n    vary: {staircase: pace, per: condition}");
  text +=
      "staircases: {pace: {method: constant, sets: dots.speed, levels_are: linear, levels: [2, "
      "6]}}";
  for (const Trial& trial : session_of(protocol_from(text))) {
    ASSERT_EQ(dots::dots_in(trial).speed.value, trial.staircase.value().value);
    ASSERT_EQ(trial.staircase.value().name, "pace/" + text_of(trial.values.at("condition")));
  }
}

}  // namespace
}  // namespace limen::test
