#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "tests/support/lab.h"

namespace limen::test {
namespace {

using testing::HasSubstr;

/// Two sessions of one block of 24 trials.
std::string study_with(const std::string& staircases, const std::string& block) {
  const std::string base = short_study();
  return base.substr(0, base.find("staircases:")) + "staircases:\n" + staircases +
         "\nblocks:\n  test: {task: attention, response: choice, trials: 24, " + block +
         "}\nsessions: [{count: 2, blocks: [test]}]\n";
}

std::vector<Trial> answer_all(const std::string& text, const std::function<bool(int)>& correct) {
  const Protocol protocol = protocol_from(text);
  Schedule schedule(protocol, {1, "S01"}, {});
  std::vector<Trial> trials;
  while (const std::optional<int> session = schedule.next_session()) {
    const Trial& trial =
        trials.emplace_back(schedule.plan(schedule.next_place(*session).value(), {100}, {}));
    schedule.record(
        {trial.place, Status::answered, correct(static_cast<int>(trials.size())), trial.staircase});
  }
  return trials;
}

bool always(int /*trial*/) { return true; }

TEST(Staircases, KeepEachLevelBesideItsOwnAnswerWhenInterleaved) {
  Lab lab;
  const std::string rule =
      "method: up-down, sets: gabor.drift, levels_are: linear, limits: [0, 30], down: 1, steps: 2, "
      "stop: 2 trials, ";
  lab.protocol = study_with("  a: {" + rule + "start: 10}\n  b: {" + rule + "start: 20}",
                            "contrast: 0.3, vary: {staircase: [a, b], order: in turn}");
  lab.protocol = edited(lab.protocol, "{valid: 4, neutral: 1, invalid: 1}", "{valid: 1}");
  lab.run();
  EXPECT_EQ(lab.query("SELECT group_concat(printf('%s %g %d', staircase, staircase_value, "
                      "correct), ', ') FROM trials"),
            "a 10 1, b 20 1, a 8 1, b 18 1");
  EXPECT_THAT(refusal([&] { lab.run(); }), HasSubstr("has done every session"));
}

TEST(Staircases, KeepContrastWithinTheSameLimitsOnEveryScale) {
  for (const char* scale : {"levels_are: log10, start: -1, limits: [-2, -0.30103], steps: 0.2",
                            "levels_are: dB, start: -20, limits: [-40, -6.0206], steps: 4"}) {
    const std::string text =
        edited(study_with(std::string("  a: {method: up-down, down: 1, ") + scale + "}",
                          "contrast: {staircase: a}"),
               "trials: 24", "trials: 54");
    std::vector<double> contrasts;
    for (const Trial& trial : answer_all(text, [](int number) { return number <= 50; }))
      contrasts.push_back(std::get<double>(trial.values.at("contrast")));
    EXPECT_NEAR(contrasts.front(), 0.1, 1e-12);
    EXPECT_NEAR(std::ranges::min(contrasts), 0.01, 1e-12);
    EXPECT_NEAR(std::ranges::max(contrasts), 0.5, 1e-6);
  }
}

TEST(Staircases, DriveAnyNumericSetting) {
  const std::vector<Trial> trials = answer_all(
      study_with("  sf: {method: up-down, sets: gabor.frequency, levels_are: -log10, start: 0, "
                 "limits: [-1, 0], down: 1, steps: 0.5}\n"
                 "  time: {method: up-down, sets: timing.attention.stimulus, unit: frames, "
                 "levels_are: linear, start: 9, limits: [1, 9], down: 1, steps: 3}",
                 "contrast: 0.3, vary: {staircase: [sf, time], order: in turn}"),
      always);
  std::vector<std::pair<double, int>> shown;
  for (const Trial& trial : std::span(trials).first(6)) {
    const Epoch& stimulus = *std::ranges::find(trial.epochs, "stimulus", &Epoch::name);
    shown.emplace_back(
        std::round(100 * std::get<Gabor>(stimulus.scene.items.front()).frequency.value) / 100,
        stimulus.frames.value().value);
  }
  EXPECT_EQ(shown, (std::vector<std::pair<double, int>>{
                       {1, 8}, {0.8, 9}, {3.16, 8}, {0.8, 6}, {10, 8}, {0.8, 3}}));
}

TEST(Staircases, AreRefusedIfTheyCouldReachWhatTheRigCannotShow) {
  const auto refusal_of = [](const std::string& settings, const char* more = "") {
    return refusal([&] {
      protocol_from(study_with("  a: {levels_are: linear, " + settings + "}",
                               "contrast: 0.3, vary: {staircase: a}") +
                    more);
    });
  };
  EXPECT_THAT(refusal_of("method: constant, sets: gabor.eccentricity, levels: [5, 25]"),
              HasSubstr("off the screen"));
  EXPECT_THAT(refusal_of("method: constant, sets: gabor.eccentricity, levels: [0.45, 5]"),
              HasSubstr("cannot make a contrast of 0.3"));
  const std::string weighted =
      "method: up-down, sets: timing.attention.stimulus, start: 100, limits: [10, 200], down: 1, "
      "steps: 10, up_factor: 1.5";
  EXPECT_THAT(refusal_of(weighted), HasSubstr("frames at 100 Hz"));
  EXPECT_THAT(refusal_of(weighted, "may_round: [stimulus]"), HasSubstr("would be rounded"));
  EXPECT_EQ(refusal_of(weighted + ", round_to: 10"), "accepted");
  // Only a step up before the first reversal would be half a frame.
  EXPECT_THAT(refusal_of("method: up-down, sets: timing.attention.stimulus, unit: frames, start: "
                         "12, limits: [1, 30], down: 3, steps: [3, 2], up_factor: 1.5"),
              HasSubstr(".5 frames"));
  EXPECT_THAT(refusal_of("method: constant, sets: gabor.frequncy, levels: [1, 2]"),
              HasSubstr("not a numeric setting"));
  EXPECT_THAT(refusal_of("method: constant, sets: background, levels: [50, 60]"),
              HasSubstr("not a numeric setting"));
  EXPECT_THAT(
      refusal([] {
        protocol_from(study_with("  a: {method: constant, levels_are: linear, levels: [0.5, 1.5]}",
                                 "contrast: {staircase: a}"));
      }),
      HasSubstr("cannot make 1.5"));
}

TEST(Staircases, ForEachCueStopTogetherSoThatTheCueKeepsItsMeaning) {
  const std::vector<Trial> trials = answer_all(
      study_with("  a: {method: constant, levels_are: linear, levels: [0.1, 0.2], stop: 5 trials}",
                 "contrast: {staircase: a, per: cue}"),
      always);
  std::map<std::string, int> counts;
  for (const Trial& trial : trials) ++counts[trial.staircase.value().name];
  EXPECT_EQ(std::min(counts["a/neutral"], counts["a/invalid"]), 5);
  EXPECT_GE(counts["a/valid"], 16);
  EXPECT_LT(trials.size(), 48);
}

TEST(Staircases, OfEveryKindResumeExactlyAcrossCrashesAndSessions) {
  const std::string grid =
      "levels_are: ln, function: normal, levels: {from: -4, to: 0, count: 9}, location: {from: -4, "
      "to: 0, count: 9}, guess: 0.5, lapse: 0.1, ";
  const auto run_all = [&](bool crashing) {
    Lab lab;
    lab.protocol = study_with(
        "  a: {method: up-down, levels_are: ln, start: -1, limits: [-4, 0], down: 2, steps: [1, "
        "0.5], stop: 7 trials}\n"
        "  b: {method: constant, levels_are: linear, levels: [0.1, 0.2, 0.3], catch: {one_in: 3, "
        "level: 0}}\n"
        "  c: {" +
            grid + "method: quest, scale: 1}\n  d: {" + grid +
            "method: quest+, scale: {from: 1, to: 2, count: 3}, choose_by: location}",
        "contrast: {staircase: [a, b, c, d]}");
    int shown = 0;
    lab.observer = [&](FakeStation& station, const Trial& trial) {
      if (crashing && !is_page(trial) && ++shown % 8 == 0) throw std::bad_alloc();
      attentive(station, trial);
    };
    for (int session = 0; session < 2;) {
      try {
        session = lab.run();
      } catch (const std::bad_alloc&) {
        continue;
      }
    }
    EXPECT_EQ(lab.query("SELECT sum(staircase = 'a') || ' ' || sum(staircase = 'b') || ' ' || "
                        "sum(is_catch AND contrast = 0) FROM trials"),
              "7 12 4");
    return lab.query(
        "SELECT group_concat(printf('%s %g %g', staircase, staircase_level, orientation)) FROM "
        "trials");
  };
  EXPECT_EQ(run_all(true), run_all(false));
}

TEST(Staircases, KeepCatchTrialsOutAfterAnEarlierSessionIsVoided) {
  Lab lab;
  lab.protocol = study_with(
      "  a: {method: up-down, levels_are: linear, start: 0.5, limits: [0.1, 1], down: 1, steps: "
      "0.001, catch: {one_in: 5, level: 0}}",
      "contrast: {staircase: a}");
  lab.run();
  lab.run();
  Writer(lab.file()).add_void(1, 1, "asleep");
  lab.run();
  EXPECT_GT(std::stod(lab.query("SELECT min(contrast) FROM trials WHERE NOT is_catch")), 0.4);
}

TEST(Staircases, ReportAnEdgeDuringTheRun) {
  Lab lab;
  lab.protocol = edited(
      study_with(
          "  a: {method: quest+, levels_are: ln, function: normal, levels: {from: -3, to: 0, "
          "count: 7}, location: {from: -3, to: 0, count: 13}, scale: 0.5, guess: 0.5, lapse: 0.01}",
          "contrast: {staircase: a}"),
      "{valid: 4, neutral: 1, invalid: 1}", "{valid: 1}");
  lab.run();
  EXPECT_THAT(
      lab.terminal,
      HasSubstr("Staircase a: the posterior of location is piling up at the bottom of its grid."));
  EXPECT_EQ(lab.query("SELECT group_concat(kind) FROM events"), "warning,completed");
}

}  // namespace
}  // namespace limen::test
