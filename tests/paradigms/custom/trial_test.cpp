#include <gmock/gmock.h>

#include <cmath>

#include "tests/support/custom.h"

namespace limen::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::Pointwise;

std::vector<Trial> trials_with(const Edits& edits) {
  return trials_of(protocol_from(custom_with(edits)));
}

Trial first_of(const std::string& example) {
  return trials_of(parse_protocol(find_protocol(example), reference_rig())).front();
}

/// The stimulus epoch's scene, with only this item in it.
Scene scene_of(const std::string& item) {
  return trials_with(
             {{"items:\n", "items:\n  extra: " + item + '\n'}, {"[mark, patch]", "[extra]"}})
      .front()
      .epochs[1]
      .scene;
}

TEST(CustomTrial, HasItsEpochsItemsAndAnswers) {
  for (const Trial& trial : trials_with({})) {
    const bool left = text_of(trial.values.at("side")) == "left";
    ASSERT_EQ(trial.epochs.size(), 3);
    EXPECT_EQ(trial.epochs[1].frames, Frames{5});
    EXPECT_EQ(trial.epochs[2].frames, std::nullopt);
    const Aperture envelope{Aperture::Shape::gaussian, {8}, {8}};
    EXPECT_EQ(std::get<Grating>(trial.epochs[1].scene.items.back()),
              (Grating{{{left ? -5.0 : 5.0}, {0}}, envelope, {0}, {2}, {0.2}}));
    ASSERT_EQ(trial.answers.size(), 2);
    EXPECT_EQ(trial.answers[0].correct, left);
    EXPECT_EQ(trial.answers[1].correct, !left);
    EXPECT_EQ(trial.values.at("chance"), Value{0.5});
  }
}

TEST(CustomTrial, GivesEachKindOfItemItsSettings) {
  const Scene plaid = scene_of(
      "{kind: plaid, size: 4 deg, edge: 1 deg, frequency: 1 cpd, contrast: 20%, orientation: 90 "
      "deg, crossing: 60 deg, drift: 2 Hz}");
  const Aperture circle{Aperture::Shape::circle, {4}, {4}, {1}};
  EXPECT_THAT(plaid.items, ElementsAre(Item{Grating{{}, circle, {60}, {1}, {0.2}, {2}}},
                                       Item{Grating{{}, circle, {120}, {1}, {0.2}, {2}}}));

  const auto ring = std::get<Shape>(scene_of("{kind: ring, eccentricity: 4 deg, angle: 90 deg, "
                                             "size: 2 deg, line_width: 15 arcmin, luminance: 25%}")
                                        .items.at(0));
  EXPECT_EQ(ring, (Shape{{{0}, {4}}, Shape::Outline::disc, {2}, {2}, {1.5}, {}, {30}}));

  const auto dots = std::get<DotField>(
      scene_of("{kind: dots, size: 8 deg, count: 50, speed: 5 deg/s, direction: 90 deg, coherence: "
               "30%, lifetime: 40 ms, others: random_position}")
          .items.at(0));
  EXPECT_EQ(dots, (DotField{{},
                            {8},
                            {0.1},
                            50,
                            {120},
                            {90},
                            {5},
                            0.3,
                            {4},
                            DotField::Others::random_position,
                            dots.seed}));

  const auto noise = std::get<Noise>(
      scene_of(
          "{kind: noise, size: 4 deg, contrast: 0.2, low: 1 cpd, high: 2 cpd, renewal: 2 frames}")
          .items.at(0));
  EXPECT_EQ(std::tuple(noise.low.value, noise.high.value, noise.renewal.value, noise.samples),
            std::tuple(1, 2, 2, 3));

  EXPECT_EQ(
      std::get<Text>(scene_of("{kind: text, words: 'At {contrast}', luminance: white}").items.at(0))
          .words,
      "At 0.2");
  EXPECT_THAT(scene_of("{kind: tone, frequency: 1 kHz, duration: 30 ms, ear: left}").tones,
              ElementsAre(Tone{{1000}, Seconds{0.03}, 0.2, Seconds{0.005}, true, false}));
}

TEST(CustomTrial, TurnsTimeAndRampsIntoCourses) {
  const Scene moving = scene_of("{kind: disc, size: 1 deg, luminance: white, x: 10 deg/s * t}");
  ASSERT_EQ(moving.courses.size(), 1);
  EXPECT_EQ(moving.courses[0].number, "x_deg");
  EXPECT_THAT(moving.courses[0].values, Pointwise(DoubleNear(1e-12), {0.0, 0.1, 0.2, 0.3, 0.4}));

  // A raised cosine over two frames, in the middle of each.
  const double low = 0.4 * (1 - std::sqrt(0.5)) / 2;
  EXPECT_THAT(scene_of("{kind: gabor, sd: 1 deg, frequency: 1 cpd, contrast: 0.4, ramp: 20 ms}")
                  .courses.at(0)
                  .values,
              Pointwise(DoubleNear(1e-12), {low, 0.4 - low, 0.4, 0.4 - low, low}));
}

TEST(CustomTrial, LetsAnItemRunOnThroughEpochsAndStartAfreshInEachTrial) {
  const std::vector<Trial> trials = trials_with(
      {{"items:\n", "items:\n  cloud: {kind: dots, size: 8 deg, count: 9, speed: 1 deg/s}\n"},
       {"20 ms, show: [mark]", "20 ms, show: [cloud]"},
       {"[mark, patch]", "[cloud]"}});
  const auto cloud = [&](int trial, int epoch) {
    return std::get<DotField>(trials[trial].epochs[epoch].scene.items.at(0));
  };
  EXPECT_EQ(cloud(0, 1).age, Frames{2});
  EXPECT_EQ(cloud(0, 1).seed, cloud(0, 0).seed);
  EXPECT_NE(cloud(1, 0).seed, cloud(0, 0).seed);
}

TEST(CustomTrial, HasFreshNoiseInEachIntervalAndTheRightCoherenceOnAverage) {
  double coherence = 0;
  for (const Trial& trial : trials_with({{"items:\n",
                                          "items:\n  cloud: {kind: dots, size: 8 deg, count: 10, "
                                          "coherence: 0.03, speed: 1 deg/s}\n"},
                                         {"20 ms, show: [mark]", "20 ms, show: [cloud]"},
                                         {"response, show: [mark]", "response, show: [cloud]"},
                                         {"trials: 12", "trials: 400"}})) {
    const auto& first = std::get<DotField>(trial.epochs[0].scene.items.at(0));
    EXPECT_NE(first.seed, std::get<DotField>(trial.epochs[2].scene.items.at(0)).seed);
    coherence += first.coherence / 400;
  }
  EXPECT_NEAR(coherence, 0.03, 0.007);
}

TEST(CustomTrial, ShowsAndStoresLabelsAndNumbersAsTheyAre) {
  const Trial trial =
      trials_with({{"contrast: 0.2",
                    "contrast: 0.2\n  a: {one_of: ['007']}\n  b: {one_of: [1e3, 2], except: 2}\n  "
                    "c: {one_of: [TRUE]}\n  n: 34385"},
                   {"mark: {kind: cross,",
                    "mark: {kind: text, words: \"{a} {b} {c} {n} {nth(1, 'x', 'y')}\","}})
          .front();
  EXPECT_EQ(std::get<Text>(trial.epochs[0].scene.items.at(0)).words, "007 1e3 TRUE 34385 y");
  EXPECT_EQ(
      text_of(trial.values.at("a")) + text_of(trial.values.at("b")) + text_of(trial.values.at("c")),
      "0071e3TRUE");
}

TEST(CustomTrial, RoundsAStaircaseToFramesWithoutStickingAndStoresWhatItShowed) {
  std::vector<int> lengths;
  for (const Trial& trial :
       trials_with({{"contrast: 0.2", "contrast: 0.2\n  length: 50 ms"},
                    {"duration: 50 ms", "duration: length"},
                    {"\nresponse:", "\nmay_round: [stimulus]\nresponse:"},
                    with_staircase("{sets: length, method: up-down, levels_are: log10, start: 1.7, "
                                   "limits: [1, 2], down: 1, steps: 0.1}",
                                   8)})) {
    lengths.push_back(trial.epochs[1].frames.value().value);
    EXPECT_NEAR(trial.staircase.value().level, std::log10(10 * lengths.back()), 1e-9);
    EXPECT_NEAR(number_of(trial.values.at("length")).value(), lengths.back() / 100.0, 1e-9);
  }
  // 50.1, 39.8, 31.6, 25.1, 20.0, 15.8, 12.6 and 10 ms.
  EXPECT_THAT(lengths, ElementsAre(5, 4, 3, 3, 2, 2, 1, 1));
}

TEST(CustomTrial, JittersByWholeFramesAndStoresWhatWasShown) {
  std::set<int> lengths;
  for (const Trial& trial : trials_with({{"duration: 20 ms", "duration: 'uniform(20 ms, 50 ms)'"},
                                         {"trials: 12", "trials: 60"}})) {
    lengths.insert(trial.epochs[0].frames.value().value);
    EXPECT_EQ(number_of(trial.values.at("ready_duration")),
              trial.epochs[0].frames.value().value / 100.0);
  }
  EXPECT_THAT(lengths, ElementsAre(2, 3, 4, 5));
}

TEST(CustomTrial, DrawsWithoutTheValuesThatAreBarred) {
  std::set<std::string> pairs;
  for (const Trial& trial : trials_with(
           {{"contrast: 0.2",
             "contrast: 0.2\n  one: {one_of: [p, q, r]}\n  two: {one_of: [p, q, r], except: one}"},
            {"trials: 12", "trials: 80"}}))
    pairs.insert(text_of(trial.values.at("one")) + text_of(trial.values.at("two")));
  EXPECT_THAT(pairs, ElementsAre("pq", "pr", "qp", "qr", "rp", "rq"));
}

TEST(CustomTrial, ShowsAStaircasesLevelInItsOwnUnit) {
  std::vector<double> sds;
  for (const Trial& trial :
       trials_with({{"contrast: 0.2", "contrast: 0.2\n  width: 60 arcmin"},
                    {"sd: 1 deg", "sd: width"},
                    with_staircase("{sets: width, method: up-down, levels_are: linear, start: 60, "
                                   "limits: [15, 90], down: 1, steps: 15}",
                                   4)})) {
    sds.push_back(std::get<Grating>(trial.epochs[1].scene.items.back()).aperture.width.value / 8);
    EXPECT_EQ(number_of(trial.values.at("width")), sds.back());
  }
  EXPECT_THAT(sds, ElementsAre(1, 0.75, 0.5, 0.25));
}

TEST(CustomTrial, KeepsAWithheldTrialOutOfItsStaircase) {
  for (const Trial& trial : trials_with(
           {{"keys: [left, right]}\ncorrect: response == side",
             "keys: [j], limit: 1 s, withhold: side == left}"},
            with_staircase(
                "{sets: contrast, method: constant, levels_are: linear, levels: [0.1, 0.2]}")})) {
    const bool withheld = text_of(trial.values.at("side")) == "left";
    EXPECT_EQ(trial.staircase.value().is_catch, withheld);
    EXPECT_EQ(trial.epochs.back().limit, Frames{100});
    EXPECT_EQ(trial.answers.front().correct, !withheld);
    EXPECT_EQ(trial.answers.back().correct, withheld);
  }
}

TEST(CustomTrial, PlacesClickTargetsAndTurnsAnItemWithTheDial) {
  const Trial click = trials_with({{"keys: [left, right]",
                                    "click: {left: {x: -5 deg, radius: 2 deg}, right: anywhere}"}})
                          .front();
  EXPECT_EQ(click.answers[0].target, (Answer::Target{{{-5}, {0}}, {2}}));
  EXPECT_EQ(click.answers[1].target, std::nullopt);

  const Trial recall = first_of("orientation-recall");
  ASSERT_EQ(recall.answers.size(), 180);
  Scene scene = recall.epochs.back().scene;
  for (const int position : {0, 45, 179}) {
    follow_courses(scene, {0}, position);
    const Values& answer = recall.answers[position].values;
    EXPECT_EQ(std::get<Shape>(scene.items.back()).orientation.value, position - 90);
    EXPECT_EQ(number_of(answer.at("response")), position - 90);
    EXPECT_NEAR(number_of(answer.at("error")).value(),
                std::remainder(position - 90 - number_of(recall.values.at("target")).value(), 180),
                1e-8);
  }
}

TEST(CustomTrial, HasOtherFeedbackAfterAnError) {
  const Epoch feedback = first_of("contrast-sensitivity").epochs.back();
  EXPECT_THAT(feedback.scene.tones, testing::IsEmpty());
  EXPECT_EQ(feedback.scene_after_error.value().tones.at(0).frequency, Hertz{220});
}

}  // namespace
}  // namespace limen::test
