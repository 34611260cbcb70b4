#include "analysis/staircase/track.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "analysis/staircase/dry_run.h"
#include "paradigms/staircase.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TrackPlan plan_from(const std::string& yaml) {
  return read_lone_staircase(Setting::parse({"a.yaml", "{" + yaml + "}"})).plan;
}

/// The level before each answer, and after the last.
std::vector<double> levels_for(Track& track, std::string_view answers) {
  std::vector<double> levels{track.next_level()};
  for (const char answer : answers) {
    track.next_is_catch() ? track.pass_catch() : track.update(levels.back(), answer == '1');
    levels.push_back(track.next_level());
  }
  return levels;
}

std::vector<double> levels_for(const std::string& yaml, std::string_view answers) {
  const TrackPlan plan = plan_from(yaml);
  Track track(plan, 1);
  return levels_for(track, answers);
}

const std::string up_down = "method: up-down, start: 10, limits: [-100, 100], ";

TEST(UpDown, UsesTheNewStepAtTheReversalItself) {
  EXPECT_THAT(levels_for(up_down + "down: 1, steps: [4, 2]", "1100"), ElementsAre(10, 6, 2, 4, 6));
  EXPECT_THAT(levels_for(up_down + "down: 1, steps: [4, 2], change_at: 2", "1011"),
              ElementsAre(10, 6, 10, 8, 6));
}

TEST(UpDown, CountsOnlyUnbrokenRunsAndWeightsItsSteps) {
  EXPECT_THAT(levels_for(up_down + "down: 2, steps: 1", "1011111"),
              ElementsAre(10, 10, 11, 11, 10, 10, 9, 9));
  EXPECT_THAT(levels_for(up_down + "down: 1, steps: 1, target: 75%", "110"),
              ElementsAre(10, 9, 8, 11));
  EXPECT_THAT(levels_for(up_down + "down: 1, steps: 0.4, round_to: 1", "1111"),
              ElementsAre(10, 10, 9, 9, 8));
}

TEST(UpDown, AveragesAnEvenNumberOfItsLatestReversals) {
  const TrackPlan plan = plan_from(up_down + "down: 1, steps: [4, 2]");
  Track track(plan, 1);
  // The reversals are at 2, 6, 4 and 8, and the first comes before the last step.
  levels_for(track, "11001001");
  EXPECT_EQ(track.procedure().reversals(), 4);
  EXPECT_DOUBLE_EQ(track.procedure().estimates().at(0).mean, 6);
}

// Levitt (1971), table I, and Kaernbach (1991).
TEST(UpDown, SettlesAtItsTextbookPercentage) {
  const Curve observer{psychometric_functions().data(), 10, 1};
  for (const auto& [rule, percent] : {std::pair{"down: 1", 50.0},
                                      {"down: 2", 70.7},
                                      {"down: 3", 79.4},
                                      {"down: 4", 84.1},
                                      {"down: 1, up: 2", 29.3},
                                      {"down: 1, up_factor: 3", 75.0},
                                      {"down: 2, target: 80%", 80.0}}) {
    const TrackPlan plan = plan_from(up_down + "steps: [0.5, 0.2, 0.05], " + rule);
    const double threshold = true_threshold(plan, observer);
    EXPECT_NEAR(100 * observer.chance_at(threshold), percent, 0.05) << rule;
    const double settled =
        threshold + dry_run(plan, observer, {2000}, 200, 1).front().error.value().value();
    EXPECT_NEAR(100 * observer.chance_at(settled), percent, 0.6) << rule;
  }
}

TEST(UpDown, StaysWithinItsLimitsWhateverTheAnswers) {
  for_all([] {
    const TrackPlan plan = plan_from(
        "method: up-down, start: 1, limits: [0, 3], steps: [1.3, 0.7], up_factor: 1.5, down: " +
        std::to_string(whole_between(1, 3)));
    Track track(plan, 1);
    const auto [lowest, highest] = std::ranges::minmax(
        levels_for(track, *rc::gen::container<std::string>(rc::gen::element('0', '1'))));
    RC_ASSERT(lowest >= 0 && highest <= 3);
  });
}

TEST(Quest, PlacesTrialsAtThePosteriorOfItsTarget) {
  const std::string quest =
      "method: quest, function: normal, levels: {from: -9, to: 9, count: 1801}, scale: 1, guess: "
      "0, lapse: 0, "
      "location: {from: -8, to: 8, count: 1601, prior: {normal: [0, 1]}}";
  // By hand: after a 1 at 0, the posterior is the skew normal with shape -1. Its mean is -1/√π, its
  // median Φ⁻¹(1 − √½), and its mode -0.506.
  EXPECT_NEAR(levels_for(quest, "1").back(), -0.5642, 0.006);
  EXPECT_NEAR(levels_for(quest + ", place: median", "1").back(), -0.5450, 0.006);
  EXPECT_NEAR(levels_for(quest + ", place: mode", "1").back(), -0.506, 0.006);
  // With a target one SD up, the 1 comes at level 1, and the mean is then −φ(√½) / (√2 Φ(√½)).
  EXPECT_NEAR(levels_for(quest + ", target: 84.13%", "1").back(), 1 - 0.2890, 0.006);
}

TEST(ConstantStimuli, ShowsEachLevelOnceInEachRoundInAFreshOrder) {
  const std::vector<double> levels =
      levels_for("method: constant, levels: [5, 1, 2, 3, 4, 6]", std::string(17, '1'));
  for (auto round = levels.begin(); round != levels.end(); round += 6) {
    EXPECT_THAT(std::vector(round, round + 6), testing::UnorderedElementsAre(1, 2, 3, 4, 5, 6));
  }
  EXPECT_FALSE(std::equal(levels.begin(), levels.begin() + 6, levels.begin() + 6));
}

TEST(Track, PutsOneCatchTrialInEachRunAndLeavesTheProcedureAlone) {
  std::vector<double> levels = levels_for(
      up_down + "down: 1, steps: 1, catch: {one_in: 4, level: 99}", std::string(39, '1'));
  for (auto run = levels.begin(); run != levels.end(); run += 4)
    EXPECT_EQ(std::count(run, run + 4, 99), 1);
  std::erase(levels, 99);
  EXPECT_EQ(levels, levels_for(up_down + "down: 1, steps: 1", std::string(29, '1')));
}

int trials_to_stop(const std::string& yaml, std::string_view pattern) {
  const TrackPlan plan = plan_from(yaml);
  Track track(plan, 1);
  while (!track.done())
    track.update(track.next_level(), pattern[track.trials() % pattern.size()] == '1');
  return track.trials();
}

TEST(Track, StopsByAnyCombinationOfRules) {
  const std::string rule =
      up_down + "down: 1, steps: 1, stop: 4 reversals and 8 trials or 20 trials";
  EXPECT_EQ(trials_to_stop(rule, "10"), 8);
  EXPECT_EQ(trials_to_stop(rule, "111000"), 13);
  EXPECT_EQ(trials_to_stop(rule, "1"), 20);
  // By hand: each answer of a step function halves a uniform posterior, whose SD starts at 0.29.
  EXPECT_EQ(trials_to_stop("method: quest+, function: normal, scale: 1e-6, guess: 0, lapse: 0, "
                           "levels: {from: 0, to: 1, count: 65}, "
                           "location: {from: 0.001, to: 0.999, count: 500}, stop: 0.02 sd",
                           "10"),
            4);
}

TEST(Track, WarnsOnceOfALevelStuckAtALimit) {
  const TrackPlan plan = plan_from("method: up-down, start: 1, limits: [0, 1], down: 1, steps: 1");
  Track track(plan, 1);
  levels_for(track, "000");
  EXPECT_THAT(track.fresh_warnings(), ElementsAre("the level is stuck at its upper limit"));
  EXPECT_THAT(track.fresh_warnings(), ElementsAre());
}

TEST(Track, RefusesAPlanThatCouldNotWork) {
  const std::string quest =
      "method: quest+, function: normal, guess: 0.5, lapse: 0, levels: {from: 0, to: 1, count: "
      "1000}, ";
  for (const auto& [yaml, message] :
       {std::pair{quest + "scale: 1, location: {from: 0.01, to: 1, count: 1}",
                  "location: a grid needs two or more points"},
        {quest + "scale: 1, location: {from: 0, to: 1, count: 9, prior: {normal: [90, 1]}}",
         "no mass on the grid"},
        {quest + "scale: {from: 1, to: 2, count: 999}, location: {from: 0, to: 1, count: 999}",
         "998 million entries"},
        {quest + "scale: 1, location: {from: 0, to: 1, count: 9}, choose_by: scale", "has no grid"},
        {quest + "scale: 1, location: {from: 0, to: 1, count: 9}, stop: 5 reversals",
         "only an up-down rule"},
        {up_down + "down: 1, steps: 1, stop: 0.1 sd", "no posterior"},
        {up_down + "down: 1, steps: 1, stop: 50", "Write 50 trials"},
        {up_down + "down: 1, steps: 1, levels: [1, 2]", "levels: unknown key"},
        {"method: up-down, start: 0.1, limits: [-2, 0], down: 2, steps: 0.1",
         "outside the limits"}}) {
    EXPECT_THAT(refusal([text = yaml] { plan_from(text); }), HasSubstr(message));
  }
}

TEST(DryRun, GivesConstantStimuliTheirTheoreticalSpread) {
  // By hand: a logistic at -1, 0 and 1 has information 0.2144 a trial about its location.
  const Mean error = dry_run(plan_from("method: constant, levels: [-1, 0, 1]"),
                             {&psychometric_functions()[1], 0, 1}, {900}, 400, 1)
                         .front()
                         .error;
  EXPECT_NEAR(error.sd() * std::sqrt(900 * 0.2144), 1, 0.12);
  EXPECT_NEAR(error.value().value(), 0, 0.012);
}

}  // namespace
}  // namespace limen::test
