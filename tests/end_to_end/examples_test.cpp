#include <fmt/core.h>
#include <gmock/gmock.h>
#include <stb_image.h>

#include <cmath>
#include <csignal>
#include <fstream>

#include "tests/support/camera.h"
#include "tests/support/commands.h"
#include "tests/support/custom.h"
#include "tests/support/lab.h"

namespace limen::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Examples : public AtTheTerminal {
 protected:
  /// Gives the folder of these simulated observers.
  std::string dry_run(const std::string& name, int observers) {
    for (int number = 1; number <= observers; ++number)
      succeed({"simulate", name, "--observer", fmt::format("M{}", number), "--seed", "1"});
    return home.data(name);
  }
};

// Each tolerance is about three standard errors.

TEST_F(Examples, ContrastSensitivityGivesBackItsThresholds) {
  const json fits =
      json_of({"psychometric", dry_run("contrast-sensitivity", 8), "--by", "frequency"})["fits"];
  ASSERT_EQ(fits.size(), 5);
  for (const json& fit : fits) {
    const double frequency = std::stod(fit["group"].get<std::string>());
    EXPECT_NEAR(fit["location"], std::log10(0.008) + 1.5 * std::pow(std::log10(frequency / 2), 2),
                0.05)
        << frequency;
    EXPECT_EQ(fit["guess"], 0.5);
  }
}

TEST_F(Examples, MotionCoherenceGivesBackItsThresholdAndSlope) {
  const json fit =
      json_of({"psychometric", dry_run("motion-coherence", 20), "--by", "staircase"})["fits"].at(0);
  EXPECT_NEAR(fit["location"], std::log10(0.15), 0.04);
  EXPECT_NEAR(fit["scale"], 0.5 / std::log(10), 0.06);
}

TEST_F(Examples, PosnerCueingGivesBackItsResponseTimes) {
  const json summary = json_of({"summary", dry_run("posner-cueing", 6), "--by", "cue"});
  const json& cues = summary["conditions"];
  EXPECT_EQ(cues[0]["levels"]["cue"], "valid");
  EXPECT_NEAR(cues[0]["rt"]["value"], 0.290, 0.006);
  EXPECT_NEAR(cues[1]["rt"]["value"], 0.330, 0.011);
  EXPECT_NEAR(cues[0]["unanswered"]["value"], 0.03, 0.017);
  EXPECT_EQ(cues[2]["trials"], 6 * 24);
  EXPECT_EQ(cues[2]["rt"], nullptr);
  EXPECT_EQ(summary["tests"].back()["measure"], "rt");
  EXPECT_LT(summary["tests"].back()["anova"]["p"], 0.01);
}

TEST_F(Examples, OrientationRecallGivesBackItsErrors) {
  const json sizes = json_of({"summary", dry_run("orientation-recall", 6)})["conditions"];
  ASSERT_EQ(sizes.size(), 4);
  for (const json& size : sizes) {
    const double sd = 8 * std::sqrt(size["levels"]["set_size"].get<double>());
    EXPECT_NEAR(size["error_sd"]["value"], sd, 3 * sd / std::sqrt(2 * 360));
    EXPECT_NEAR(size["error_mean"]["value"], 0, 3 * sd / std::sqrt(360));
    EXPECT_FALSE(size.contains("accuracy"));
  }
}

TEST_F(Examples, LetterCrowdingGivesBackItsCriticalSpacings) {
  const std::string data = dry_run("letter-crowding", 8);
  const json fits = json_of({"psychometric", data, "--by", "distance"})["fits"];
  ASSERT_EQ(fits.size(), 2);
  for (const json& fit : fits) {
    EXPECT_NEAR(fit["location"].get<double>() / std::stod(fit["group"].get<std::string>()), 0.27,
                0.02);
    EXPECT_NEAR(fit["scale"], 0.3, 0.08);
    EXPECT_NEAR(fit["guess"], 1.0 / 9, 1e-9);
  }
  EXPECT_EQ(json_of({"fit", data, "--observer", "M2"})["fits"].size(), 2);
  const json report = json_of({"report", data});
  EXPECT_EQ(report["models"][0]["charts"][0]["x"]["label"], "distance (deg)");
  EXPECT_THAT(report["methods"].get<std::string>(), HasSubstr("correct if response == letter"));
}

// The test's side varies, so half the answers are "right", but the curve runs from 0 to 1.
TEST_F(Examples, APointOfEqualityIsNotFittedFromChance) {
  const std::string observer =
      "observer: {level: contrast, location: 0.2, scale: 0.04, guess: 0}\nsessions:";
  const std::string by_rule =
      custom_with({with_staircase("{sets: contrast, method: up-down, levels_are: linear, start: "
                                  "0.3, limits: [0, 0.5], down: 1, steps: 0.04}",
                                  300),
                   {"sessions:", observer}});
  const std::string by_levels =
      custom_with({{"variables:\n  contrast: 0.2", "  contrast: [0.1, 0.16, 0.2, 0.24, 0.3]"},
                   {"trials: 12", "trials: 300"},
                   {"sessions:", "analysis: {level: contrast, by: []}\n" + observer}});
  for (const std::string& text : {by_rule, by_levels}) {
    const std::string file = json_of({"simulate", home.folder.write("pse.yaml", text), "--observer",
                                      "M", "--seed", "1", "--force"})["file"];
    EXPECT_NEAR(json_of({"psychometric", file})["fits"].at(0)["location"], 0.2, 0.015);
  }
}

TEST_F(Examples, BlocksAreKeptApartUnlessTheyAreTheConditions) {
  const std::string text = custom_with(
      {{"test: {trials: 12}", "warm: {trials: 8}\n  test: {trials: 12, practice: {trials: 2}}"},
       {"factors:\n", "factors:\n  blocker: [none]\n"},
       {"[test]", "[warm, test]\nanalysis: {level: contrast, by: none}"}});
  const std::string file =
      json_of({"simulate", home.folder.write("two.yaml", text), "--observer", "M"})["file"];
  EXPECT_EQ(json_of({"psychometric", file})["fits"].at(0)["trials"], 12);
  EXPECT_EQ(json_of({"psychometric", file, "--where", "blocker=none"})["fits"].at(0)["trials"], 12);
  const json blocks = json_of({"summary", file, "--by", "block_name"})["conditions"];
  ASSERT_EQ(blocks.size(), 2);
  EXPECT_EQ(blocks[1]["trials"], 8);
}

TEST_F(Examples, AnExportGivesTheSummaryOfItsFiles) {
  const std::string data = dry_run("posner-cueing", 2);
  const std::string csv = home.folder / "trials.csv";
  succeed({"export", data, "--out", csv});
  EXPECT_EQ(json_of({"summary", csv, "--by", "cue,soa"})["conditions"],
            json_of({"summary", data})["conditions"]);
  EXPECT_THAT(refuse({"summary", csv, "--by", "cuee"}), HasSubstr("Did you mean 'cue'"));
  succeed({"export", data, "--format", "bids", "--out", home.folder / "bids"});
  const json sidecar = json::parse(contents(home.folder / "bids/task-posnercueing_beh.json"));
  EXPECT_EQ(sidecar["soa"]["Units"], "s");
  EXPECT_FALSE(sidecar["cue"].contains("Levels"));
  EXPECT_THAT(refuse({"predict", "posner-cueing", "--model", "x"}), HasSubstr("limen simulate"));
}

TEST_F(Examples, AnExportWithItsProtocolGivesTheFiguresOfItsFiles) {
  const std::string data = dry_run("contrast-sensitivity", 1);
  const std::string csv = home.folder / "trials.csv";
  succeed({"export", data, "--out", csv});
  EXPECT_EQ(json_of({"report", csv, "--protocol", "contrast-sensitivity"})["models"],
            json_of({"report", data})["models"]);
  EXPECT_THAT(refuse({"summary", data, "--protocol", "contrast-sensitivity"}),
              HasSubstr("only a CSV"));
}

TEST_F(Examples, AnEmptiedFileIsNamedAndALinkIsWrittenThrough) {
  const std::string data = dry_run("posner-cueing", 2);
  std::filesystem::resize_file(data + "/M2.simulated.sqlite", 0);
  EXPECT_THAT(json_of({"summary", data})["notes"].dump(),
              HasSubstr("M2.simulated.sqlite, which is empty"));
  const std::filesystem::path target = home.folder.write("target.csv", "old");
  create_symlink(target, home.folder.path() / "link.csv");
  succeed({"export", data, "--out", home.folder / "link.csv", "--force"});
  EXPECT_THAT(contents(target), HasSubstr("observer,"));
}

TEST_F(Examples, TheTutorialsCommandsGiveAPlottedThreshold) {
  const VirtualScreen screen("320x240");
  home.environment["DISPLAY"] = screen.display();
  std::istringstream page(contents(source_file("docs/tutorial.md")));
  std::string script =
      "set -e; cd; PATH=" + std::filesystem::path(LIMEN_PROGRAM).parent_path().string() +
      ":$PATH\n";
  bool in_commands = false;
  for (std::string line; std::getline(page, line);) {
    if (in_commands && !line.starts_with("```")) script += line + '\n';
    if (line.starts_with("```")) in_commands = line == "```sh";
  }
  const std::string simulated =
      json_of({"simulate", "motion-coherence", "--observer", "me", "--seed", "1"})["file"];
  Process tutorial({"bash", "-c", edited(script, "--pilot", "--pilot --seed 1")}, home.environment);
  // The reader knows each answer in practice, and gives up soon after.
  const std::string pilot = home.folder / "data/my-motion/me.pilot.sqlite";
  wait_until([&] {
    const bool enough =
        stored(pilot, "SELECT max(trial) FROM trials WHERE block_name = 'test'") > 0;
    const int done = stored(pilot, "SELECT count(*) FROM trials");
    const char* key = cell(simulated, fmt::format("SELECT direction FROM trials WHERE trial = {}",
                                                  done + 1)) == "left"
                          ? "Left"
                          : "Right";
    screen.client({"xdotool", "key", enough ? "Escape" : "space", enough ? "Escape" : key});
    return !tutorial.running();
  });
  const Finished finished = tutorial.wait();
  ASSERT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(contents(home.folder / "threshold.svg"),
              testing::AllOf(HasSubstr("midpoint at 0."), HasSubstr("coherence")));
  EXPECT_THAT(contents(home.folder / "mine.svg"), HasSubstr("me threshold"));
  EXPECT_THAT(contents(home.folder / "report.html"), HasSubstr("Threshold by condition"));
}

TEST_F(Examples, NewKeepsTheCommentsAndNeverOverwrites) {
  const std::string file = home.folder / "mine.yaml";
  succeed({"new", home.folder / "mine", "--from", "posner-cueing"});
  EXPECT_EQ(contents(file), "# yaml-language-server: $schema=limen.schema.json\n" +
                                edited(contents(source_file("protocols/posner-cueing.yaml")),
                                       "name: posner-cueing", "name: mine"));
  EXPECT_EQ(json::parse(contents(home.folder / "limen.schema.json")), json_of({"schema"}));
  EXPECT_THAT(refuse({"new", file, "--from", "demo"}), HasSubstr("--force"));
  EXPECT_THAT(refuse({"new", "demo", "--from", "demo"}), HasSubstr("data folder"));
  EXPECT_THAT(refuse({"new", "other"}), HasSubstr("letter-crowding"));
}

TEST_F(Examples, TheReferencePageIsWhatTheParserFollows) {
  EXPECT_EQ(contents(source_file("docs/custom-reference.md")), succeed({"schema", "--reference"}))
      << "Write it again with 'limen schema --reference'.";
}

TEST_F(Examples, AnotherProgramFindsThemValidByTheSchema) {
  const std::string schema = home.folder.write("schema.json", succeed({"schema"}));
  const auto validated = [&](const std::string& yaml) {
    const std::string instance =
        home.folder.write("it.json", Process({"/usr/bin/yq", "."}, {}, yaml).wait().out);
    return Process({"/usr/bin/jsonschema", "--instance", instance, schema}).wait();
  };
  std::string text;
  for (const char* name : {"contrast-sensitivity", "letter-crowding", "orientation-recall",
                           "posner-cueing", "motion-coherence"}) {
    text = contents(source_file(fmt::format("protocols/{}.yaml", name)));
    const Finished finished = validated(text);
    EXPECT_EQ(finished.status, 0) << name << finished.err;
  }
  EXPECT_THAT(validated(edited(text, "lifetime:", "sd:")).err, HasSubstr("'sd' was unexpected"));
  EXPECT_THAT(validated(edited(text, "duration: 400 ms, ", "")).err,
              HasSubstr("'duration' is a required"));
}

struct Visit {
  const char* example;
  /// For xdotool, over and over.
  Words input;
  /// What must hold of a trial that was answered so.
  const char* answered;

  friend std::ostream& operator<<(std::ostream& out, const Visit& visit) {
    return out << visit.example;
  }
};

class Sessions : public AtTheTerminal, public testing::WithParamInterface<Visit> {};

std::size_t fingerprint_of(const std::string& png) {
  int columns = 0;
  int rows = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load(png.c_str(), &columns, &rows, nullptr, 3), stbi_image_free);
  return fingerprint(pixels.get(), columns, rows, true);
}

/// A pilot that falls behind leaves frames out, but never two in a row.
bool runs_through(const std::vector<std::size_t>& seen, const std::vector<std::size_t>& wanted) {
  std::vector<bool> reached(wanted.size() + 2);
  for (const std::size_t frame : seen) {
    reached[1] = true;
    for (std::size_t index = wanted.size(); index > 0; --index)
      reached[index + 1] = wanted[index - 1] == frame && (reached[index] || reached[index - 1]);
    if (reached.back() || reached[wanted.size()]) return true;
  }
  return false;
}

TEST_P(Sessions, TakeRealInputAndReplayPixelForPixel) {
  const Visit& visit = GetParam();
  const VirtualScreen screen("800x600");
  home.folder.write(".config/limen/rig.yaml",
                    edited(reference_rig().source.text, "1280, 960", "800, 600"));
  succeed({"check", visit.example});
  Home live;
  live.environment = home.environment;
  live.environment.insert({{"DISPLAY", screen.display()},
                           {"SDL_AUDIODRIVER", "dummy"},
                           {"LD_PRELOAD", LIMEN_CAMERA},
                           {"CAMERA_FILE", home.folder / "seen"}});
  Process run = live.start({"run", visit.example, "--observer", "me", "--pilot", "--seed", "3"});
  const std::string file = home.data(fmt::format("{}/me.pilot.sqlite", visit.example));
  const std::string query = fmt::format("SELECT min(trial) FROM trials WHERE {}", visit.answered);
  wait_until([&] {
    screen.client(visit.input);
    return !run.running() || stored(file, query) > 0;
  });
  run.signal(SIGTERM);
  const Finished finished = run.wait();
  ASSERT_EQ(finished.status, 0) << finished.err;

  const std::string out = home.folder / "frames";
  const json last =
      json_of({"replay", file, "--trial", cell(file, query), "--as-shown", "--out", out})["epochs"]
          .back();
  std::vector<std::size_t> replayed(last["first_frame"].get<int>() + last["frames"].get<int>());
  for (std::size_t frame = 0; frame < replayed.size(); ++frame)
    replayed[frame] = fingerprint_of(fmt::format("{}/frame-{:04}.png", out, frame));
  std::ifstream camera(home.folder / "seen");
  EXPECT_TRUE(runs_through(
      {std::istream_iterator<std::size_t>(camera), std::istream_iterator<std::size_t>()},
      replayed));
  EXPECT_GT(std::set(replayed.begin(), replayed.end()).size(), 20);
}

INSTANTIATE_TEST_SUITE_P(
    Example, Sessions,
    testing::Values(Visit{"contrast-sensitivity",
                          {"xdotool", "key", "space", "2"},
                          "response = 2 AND correct = (interval = 2)"},
                    Visit{"motion-coherence",
                          {"xdotool", "key", "space", "Left"},
                          "response = 'left' AND correct = (direction = 'left')"},
                    Visit{"posner-cueing", {"xdotool", "key", "space", "j"}, "correct AND rt < 1"},
                    Visit{"orientation-recall",
                          {"xdotool", "mousemove_relative", "9", "0", "sleep", "0.1", "key", "Up",
                           "sleep", "0.1", "key", "space"},
                          "trial IN (SELECT trial FROM attempts JOIN controls ON attempt_id = id "
                          "GROUP BY id HAVING min(dial) < max(dial))"},
                    Visit{"letter-crowding",
                          {"xdotool", "key", "space", "k"},
                          "response = 'K' AND correct = (letter = 'K')"}));

}  // namespace
}  // namespace limen::test
