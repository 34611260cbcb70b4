#include <fmt/core.h>
#include <gmock/gmock.h>

#include "paradigms/custom/grammar.h"
#include "tests/support/custom.h"

namespace limen::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

std::string verdict(const Edits& edits) {
  return refusal([&] { protocol_beside(custom_with(edits), {{"note.png", "not an image"}}); });
}

/// The refusal must name the line that has `blamed`.
void expect_blame(const Edits& edits, const std::string& blamed, const std::string& cause) {
  EXPECT_THAT(verdict(edits),
              AllOf(StartsWith(fmt::format("study.yaml:{}: ", line_of(custom_with(edits), blamed))),
                    HasSubstr(cause)));
}

void expect_refusal(const std::string& from, const std::string& to, const std::string& cause) {
  expect_blame({{from, to}}, to, cause);
}

Edits with_item(const std::string& item) {
  return {{"items:\n", "items:\n  extra: " + item + '\n'},
          {"[mark, patch]", "[mark, patch, extra]"}};
}

TEST(CustomCheck, NamesTheLineOfAFaultInNamesOrUnits) {
  EXPECT_EQ(verdict({}), "accepted");
  expect_refusal("contrast: contrast", "contrast: contrst", "Did you mean 'contrast'");
  expect_refusal("side == left", "side == lefft", "Did you mean 'left'");
  expect_refusal("[mark, patch]", "[mark, pach]", "Did you mean 'patch'");
  expect_refusal("sd: 1 deg", "sd: 1 s", "it should be a value in deg");
  expect_refusal("sd: 1 deg", "sd: 1.0", "Give its unit");
  expect_refusal("sd: 1 deg", "sigma: 1 deg", "sigma");
  expect_refusal("side: [left, right]", "trial: [left, right]", "a use of its own");
  expect_blame({{"contrast: 0.2", "contrast: a\n  a: b / 2\n  b: 2 * a"}}, "b: 2 * a",
               "circular: a needs b needs a");
  expect_refusal("contrast: 0.2", "contrast: t / 1 s", "cannot depend on time");
  expect_refusal("[mark, patch]", "[mark, patch if correct]", "cannot depend on whether");
  expect_blame({{"keys: [left, right]", "keys: [left, up]"}},
               "correct:", "no answer is right, when side is right");
}

TEST(CustomCheck, RefusesAnImpossibleBalance) {
  expect_blame({{"side: [left, right]", "side: {levels: [left, right], weights: [4, 1]}"}},
               "trials: 12", "Use a multiple of 5, such as 10 or 15");
}

TEST(CustomCheck, RefusesAFileThatIsMissingUnreadableOrElsewhere) {
  const auto image = [](const std::string& file) {
    return with_item("{kind: image, y: 8 deg, size: 2 deg, file: " + file + '}');
  };
  expect_blame(image("\"{side}.png\""), "extra:", "t.png");
  expect_blame(image("note.png"), "extra:", "cannot be shown");
  expect_blame(image("../note.png"), "extra:", "folder");
  expect_blame(image("/note.png"), "extra:", "folder");
}

TEST(CustomCheck, FindsTheRareTrialThatWouldFail) {
  expect_blame({{"contrast: 0.2", "contrast: normal(0.4, 0.1)"}}, "contrast: contrast",
               "out of range");
  EXPECT_EQ(verdict({{"contrast: 0.2", "contrast: normal(0.4, 0.1, 0, 0.9)"}}), "accepted");
  expect_refusal("contrast: 0.2", "contrast: 0.1 / abs(integer(-9, 9))", "division by zero");
  expect_blame({{"sd: 1 deg", "sd: 1 deg\n    y: uniform(0 deg, 12 deg)"}},
               "patch:", "the screen ends");
  expect_refusal("2 cycles/deg", "log_uniform(1 cpd, 16 cpd)", "finer than the pixels");
  expect_refusal("duration: 50 ms", "duration: 'integer(2, 9) * 5 ms'", "Use whole frames");
  expect_blame({{"sd: 1 deg", "sd: 1 deg\n    y: 300 deg/s * t"}}, "patch:", "the screen ends");
  // The ranges of its parts alone would let this reach 1.1.
  EXPECT_EQ(verdict({{"contrast: 0.2", "u: uniform(0, 1)\n  contrast: 0.7 + u * (0.4 - u)"}}),
            "accepted");
}

TEST(CustomCheck, RefusesWhatWouldNotBeShownAsItIsWritten) {
  expect_refusal("sd: 1 deg", "ramp: 30 ms\n    sd: 1 deg", "would never reach its contrast");
  expect_blame({{"side: [left, right]", "side: [side, left]"}, {"side == left", "side == side"}},
               "side == side", "with itself");
  expect_blame(with_item("{kind: noise, aperture: screen, size: 2 deg, contrast: 0.1}"),
               "extra:", "fills the screen");
  expect_blame(with_item("{kind: text, words: 'if(side == left, A, B)', luminance: white}"),
               "extra:", "letter for letter");
  const std::pair<std::string, std::string> disc{
      "items:\n", "items:\n  extra: {kind: disc, x: 5 deg, size: 3 deg, luminance: 60%}\n"};
  expect_blame({disc, {"[mark, patch]", "[extra, patch]"}},
               "stimulus:", "would be drawn over it, as shapes always are, when side is right");
  EXPECT_EQ(verdict({disc, {"[mark, patch]", "[patch, extra]"}}), "accepted");
  expect_refusal("keys: [left, right]",
                 "click: {left: {radius: 3 deg}, right: {eccentricity: 1 deg, radius: 2 deg}}",
                 "no click would reach it");
}

TEST(CustomCheck, FindsADrawWithNothingLeftAndATrialTooCostlyToPrepare) {
  expect_blame({{"contrast: 0.2",
                 "contrast: 0.2\n  p: {one_of: [u, v]}\n  q: {one_of: [u, v]}\n  r: {one_of: [u, "
                 "v], except: [p, q]}"}},
               "r: {one", "it has no value");
  expect_refusal("contrast: 0.2",
                 "w: normal(pick(100 ms, 105 ms, 110 ms), 0.5 ms)\n  contrast: 0.2",
                 "it has no value");
  Edits noise = with_item(
      "{kind: noise, copies: 2, size: 1 deg + copy * 25 deg, high: 2 cpd, contrast: 0.01, renewal: "
      "1 frame}");
  noise.emplace_back("duration: 50 ms", "duration: 3 s");
  expect_blame(noise, "extra:", "too much filtered noise");
  // Only the last trial's tone and this one's would meet.
  expect_blame(
      {{"items:\n",
        "items:\n  beep: {kind: tone, frequency: 1 kHz, duration: 50 ms, volume: 0.9}\n"},
       {"20 ms, show: [mark]", "20 ms, show: [beep if side == left]"},
       {"\nresponse:", "\n  after: {duration: 10 ms, show: [beep if side == right]}\nresponse:"}},
      "ready:", "tones could sum");
}

TEST(CustomCheck, WarnsOfAnItemThatIsNeverShownAndPassesOverAProtocolThatHasRun) {
  EXPECT_THAT(protocol_from(custom_with({{"[mark, patch]", "[mark]"}})).paradigm->warnings(),
              testing::ElementsAre("study.yaml:10: no epoch shows the item 'patch'."));
  const Source stored{.text = custom_with({{"contrast: 0.2", "contrast: 2"}}), .has_run = true};
  EXPECT_EQ(parse_protocol(stored, reference_rig()).session(1).trials(), 12);
}

TEST(CustomCheck, FollowsAStaircaseToItsLimits) {
  const std::string rule =
      "{method: up-down, down: 2, sets: contrast, levels_are: log10, start: -1, steps: 0.1, "
      "limits: ";
  EXPECT_EQ(verdict({with_staircase(rule + "[-2, -0.05]}")}), "accepted");
  expect_blame({with_staircase(rule + "[-2, 0.2]}")}, "contrast: contrast", "contrast is 1.585");
  expect_blame({with_staircase("{method: up-down, down: 2, sets: length, levels_are: linear, "
                               "start: 50, steps: [20, 5], limits: [10, 90]}"),
                {"contrast: 0.2", "contrast: 0.2\n  length: 50 ms"},
                {"duration: 50 ms", "duration: length"}},
               "duration: length", "frames at 100 Hz");
}

// On a mean of 0.5 a contrast of 1 fits. Peaks of 1.08 and 1.1 do not.
TEST(CustomCheck, RefusesASumThatCouldClip) {
  EXPECT_EQ(verdict({{"contrast: 0.2", "contrast: 1"}}), "accepted");
  expect_blame({{"background: 50%", "background: 60%"}, {"contrast: 0.2", "contrast: 0.8"}},
               "contrast: contrast", "it could reach 129.");
  const auto second = [](const std::string& place) {
    Edits edits =
        with_item("{kind: grating, size: 4 deg, frequency: 2 cpd, contrast: 0.6, " + place + '}');
    edits.emplace_back("contrast: 0.2", "contrast: 0.6");
    return edits;
  };
  expect_blame(second("x: 5 deg"), "stimulus:", "could sum to 13");
  EXPECT_EQ(verdict(second("x: 0 deg")), "accepted");
  expect_blame(second("x: 'uniform(0 deg, 2.5 deg)'"), "stimulus:", "could sum to");
  expect_blame(with_item("{kind: plaid, y: 8 deg, size: 4 deg, frequency: 2 cpd, contrast: 0.6}"),
               "stimulus:", "a plaid's twice");
  expect_blame(with_item("{kind: tone, frequency: 500 Hz, duration: 1 s, volume: 0.6}"),
               "stimulus:", "tones could sum");
}

// These sections are read by code that all paradigms share, and which lists its keys itself.
TEST(Grammar, HasTheKeysThatTheSharedReadersTake) {
  const std::string odd = "qqqqqqqqqqqq: 1";
  const auto at_top = [](const std::string& line) {
    return Edits{{"factors:", line + "\nfactors:"}};
  };
  const std::vector<std::pair<const char*, Edits>> cases{
      {"rest", at_top("rest: {" + odd + '}')},
      {"gaze", at_top("between: [mark]\ngaze: {" + odd + '}')},
      {"lettering", at_top("text: {" + odd + '}')},
      {"messages", at_top("messages: {" + odd + '}')},
      {"staircase", at_top("staircases: {s: {sets: contrast, " + odd + "}}")},
      {"page", {{"trials: 12", "trials: 12, instructions: [{" + odd + "}]"}}},
      {"session", {{"- blocks: [test]", "- {blocks: [test], " + odd + '}'}}}};
  for (const auto& [name, edits] : cases) {
    const std::string message = verdict(edits);
    std::istringstream listed(message.substr(message.rfind(": ") + 2));
    std::set<std::string> keys;
    for (std::string word; listed >> word;) keys.insert(word.substr(0, word.size() - 1));
    const Names own = custom::section(name).keys();
    EXPECT_EQ(keys, std::set<std::string>(own.begin(), own.end())) << message;
  }
}

TEST(Grammar, HasNoKeyThatTheProtocolsReaderRefuses) {
  for (const std::string_view key : custom::section("protocol").keys()) {
    if (plain_custom().find(fmt::format("{}:", key)) != std::string::npos) continue;
    EXPECT_THAT(verdict({{"factors:", fmt::format("{}: []\nfactors:", key)}}),
                testing::Not(HasSubstr("unknown key")))
        << key;
  }
  EXPECT_THAT(verdict({{"factors:", "qqqq: []\nfactors:"}}), HasSubstr("unknown key"));
}

}  // namespace
}  // namespace limen::test
