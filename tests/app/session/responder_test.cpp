#include "app/session/responder.h"

#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/devices/model_station.h"
#include "app/session/fixation.h"
#include "app/store/json.h"
#include "app/study/changes.h"
#include "paradigms/input/attachments.h"
#include "tests/support/lab.h"
#include "tests/support/process.h"

namespace limen::test {
namespace {

using By = Answer::By;
using Kind = InputEvent::Kind;
using Script = std::function<void(FakeStation&)>;
using testing::ElementsAre;
constexpr Key enter{40}, right{79}, left{80}, down{81}, up{82};

/// Each epoch has a background of its own: 1, 2, 3, then 4, or 5 after an error.
Trial by_key() {
  return {.block_name = "test",
          .epochs = {{"fixation", Frames{20}, {{1}}},
                     {"stimulus", Frames{10}, {{2}}, std::nullopt, true},
                     {"response", std::nullopt, {{3}}},
                     {"feedback", Frames{5}, {{4}}, Scene{{5}}}},
          .answers = {{left, false}, {right, true}},
          .refresh = {100}};
}

Trial limited(int frames) {
  Trial trial = by_key();
  trial.epochs[2].limit = Frames{frames};
  trial.answers.push_back({.correct = false, .by = By::silence});
  return trial;
}

/// The first target covers the middle of the second.
Trial by_click() {
  Trial trial = by_key();
  trial.answers = {{.correct = false, .by = By::click, .target = {{{{4}, {0}}, {1}}}},
                   {.by = By::click, .target = {{{{4.5}, {0}}, {2}}}}};
  return trial;
}

/// From the wait on, a patch's luminance is ten more than the position.
Trial by_dial(int positions, Dial dial) {
  Trial trial = by_key();
  trial.answers.clear();
  trial.dial = dial;
  Course course{0, "luminance", Course::Follows::dial};
  for (int position = 0; position < positions; ++position) {
    trial.answers.push_back({.values = {{"setting", 0.5 * position}}, .by = By::dial});
    course.values.push_back(10 + position);
  }
  for (const int epoch : {2, 3}) {
    trial.epochs[epoch].scene.items = {Patch{{}, {2}, {2}}};
    trial.epochs[epoch].scene.courses = {course};
  }
  return trial;
}

struct Shown {
  Shown(const Trial& trial, const Script& script)
      : station([&](FakeStation& self, const Trial&) { script(self); }),
        outcome(TrialLoop(station, TrialLoop::Focus::required).present(trial)) {}

  [[nodiscard]] std::ptrdiff_t frames_of(double background) const {
    return std::ranges::count(station.shown, background,
                              [](const auto& frame) { return frame.first.background.value; });
  }
  [[nodiscard]] std::size_t answer() const { return outcome.response.value().answer; }
  [[nodiscard]] double time() const { return outcome.response.value().time.value().count(); }
  [[nodiscard]] const Patch& patch(int flip) const {
    return std::get<Patch>(station.shown.at(flip).first.items.at(0));
  }

  FakeStation station;
  Outcome outcome;
};

Script pressing(Key key, double milliseconds) {
  return [=](FakeStation& station) { station.press(key, milliseconds); };
}

void click(FakeStation& station, double milliseconds, double x = 0) {
  station.send({.kind = Kind::mouse_moved, .pointer = {{x}, {0}}}, milliseconds - 50);
  station.send({.kind = Kind::button_down, .pointer = {{x}, {0}}}, milliseconds);
}

TEST(Limit, LastsExactlyItsFramesAndTakesOnlyWhatWasStampedWithin) {
  for (const double late : {500.0, 503.0, 9000.0}) {
    const Shown shown(limited(50), pressing(right, late));
    EXPECT_EQ(shown.outcome.status, Status::answered);
    EXPECT_EQ(shown.answer(), 2);
    EXPECT_FALSE(shown.outcome.response.value().time);
    EXPECT_EQ(shown.frames_of(3), 50);
    EXPECT_EQ(shown.frames_of(5), 5);
    EXPECT_EQ(shown.station.silences, 0);
  }
  // This is read only once the feedback has begun.
  const Shown just(limited(50), pressing(right, 499));
  EXPECT_DOUBLE_EQ(just.time(), 0.499);
  EXPECT_EQ(just.frames_of(3), 50);
  EXPECT_EQ(just.frames_of(4), 4);
}

TEST(Limit, DoesNotTakeAnInterruptionForSilence) {
  const Shown shown(limited(50), pressing(Key::escape, 490));
  EXPECT_EQ(shown.outcome.status, Status::interrupted);
  EXPECT_FALSE(shown.outcome.response);
  EXPECT_EQ(shown.station.silences, 1);
}

TEST(EarlyAnswers, AreTimedFromTheirEpochAndDoAwayWithTheWait) {
  Trial trial = limited(0);
  trial.epochs[1].opens_answers = trial.epochs[2].critical = true;
  EXPECT_EQ(Shown(trial, pressing(right, -101)).answer(), 2);
  EXPECT_DOUBLE_EQ(Shown(trial, pressing(right, -1)).time(), 0.099);
  trial.epochs[2].limit.reset();
  EXPECT_DOUBLE_EQ(Shown(trial, pressing(right, 400)).time(), 0.5);

  const Shown shown(trial, pressing(left, -65));
  EXPECT_DOUBLE_EQ(shown.time(), 0.035);
  EXPECT_EQ(shown.frames_of(2), 10);
  EXPECT_EQ(shown.frames_of(5), 5);
  EXPECT_THAT(shown.outcome.onsets, ElementsAre(0, 20, 30, 30));
  EXPECT_TRUE(shown.outcome.on_time);
  EXPECT_THAT(shown.station.markers, ElementsAre(testing::Key("fixation"), testing::Key("stimulus"),
                                                 testing::Key("feedback"), testing::Key("end")));
}

/// The eye is closed between these times from the first flip. The wait begins at 300 ms.
Status with_blink(const Trial& trial, double from, double to, double answer_ms) {
  FakeStation station([&](FakeStation& self, const Trial&) {
    self.look = [=](double time) {
      return time > from && time <= to ? FakeStation::Look{std::nullopt} : FakeStation::Look{};
    };
    self.press(right, answer_ms);
  });
  station.tracked = true;
  FixationMonitor monitor(trial, FixationRule{}, {});
  return TrialLoop(station, TrialLoop::Focus::required).present(trial, &monitor).status;
}

TEST(CriticalWait, IsWatchedAndTimedUntilTheAnswer) {
  Trial trial = by_key();
  trial.epochs[1].critical = false;
  EXPECT_EQ(with_blink(trial, 0, 2000, 1000), Status::answered);
  trial.epochs[2].critical = true;
  EXPECT_EQ(with_blink(trial, 900, 1150, 1000), Status::broke_fixation);
  EXPECT_EQ(with_blink(trial, 900, 1050, 1000), Status::answered);
  EXPECT_EQ(with_blink(trial, 1310, 2000, 1000), Status::answered);
  // 150 of the 210 ms for which it was shown.
  EXPECT_EQ(with_blink(trial, 300, 450, 200), Status::broke_fixation);
  EXPECT_EQ(with_blink(trial, 0, 0, 70'000), Status::answered);
  for (const int late : {30, 31, 71, 72}) {
    const Shown shown(trial, [=](FakeStation& station) {
      station.interval_ms = [=](int flip) { return flip == late ? 14 : 10; };
      station.press(right, 400);
    });
    EXPECT_EQ(shown.outcome.on_time, late == 30 || late == 72) << late;
  }
}

TEST(EarlyAnswers, LeaveTheRestOfTheStimulusWatched) {
  Trial trial = by_key();
  trial.epochs[1].opens_answers = true;
  for (const bool stays : {false, true}) {
    trial.epochs[2].critical = stays;
    EXPECT_EQ(with_blink(trial, 235, 300, -90), Status::broke_fixation);
    EXPECT_EQ(with_blink(trial, 270, 400, -90), Status::answered);
  }
}

TEST(Click, AnswersWithTheFirstTargetThatHoldsItAndIsOtherwiseIgnored) {
  for (const auto& [x, answer] : {std::pair{4.9, 0}, {5.1, 1}, {2.6, 1}}) {
    const Shown shown(by_click(), [at = x](FakeStation& station) {
      click(station, -2, 4);
      station.send({.kind = Kind::button_up, .pointer = {{4}, {0}}}, 30);
      click(station, 200, 2.4);
      station.press(Key{}, 250);
      click(station, 405, at);
    });
    EXPECT_EQ(shown.answer(), answer);
    EXPECT_DOUBLE_EQ(shown.time(), 0.405);
    EXPECT_EQ(values_of(by_click(), shown.outcome.response).at("click_x"), Value{x});
    EXPECT_EQ(shown.patch(30).centre, Point{});
    EXPECT_EQ(shown.patch(50).centre.x.value, 2.4);
    EXPECT_EQ(std::ranges::count_if(shown.station.shown,
                                    [](const auto& frame) { return !frame.first.items.empty(); }),
              shown.frames_of(3));
  }
}

TEST(Click, IsAmbiguousTogetherWithAKey) {
  Trial trial = by_click();
  trial.answers.push_back({left});
  const Shown shown(trial, [](FakeStation& station) {
    click(station, 400, 4);
    station.press(left, 400);
  });
  EXPECT_EQ(shown.outcome.status, Status::ambiguous);
  EXPECT_EQ(shown.outcome.keys.size(), 2);
}

TEST(Dial, GoesThroughItsRangeInHalfAScreenAndStopsOrGoesRound) {
  const auto after_moving = [](int positions, bool circular, const std::vector<double>& travels) {
    return Shown(by_dial(positions, {10, circular}),
                 [&](FakeStation& station) {
                   station.send({.kind = Kind::mouse_moved, .travel = 0.3}, -5);
                   for (const double travel : travels)
                     station.send({.kind = Kind::mouse_moved, .travel = travel}, 100);
                   click(station, 400);
                 })
        .answer();
  };
  EXPECT_EQ(after_moving(101, false, {0.25}), 60);
  EXPECT_EQ(after_moving(101, false, std::vector(10, 0.001)), 12);
  EXPECT_EQ(after_moving(101, false, {3, -0.05}), 90);
  EXPECT_EQ(after_moving(360, true, {1.125}), 100);
  EXPECT_EQ(after_moving(360, true, {-0.125}), 280);
}

TEST(Dial, StepsByKeyAndWheelAndStaysWhereItWasConfirmed) {
  for (const Key confirm : {Key::space, enter}) {
    const Shown shown(by_dial(20, {5}), [=](FakeStation& station) {
      station.press(down, -50);
      station.send(Kind::key_repeat, 20, down);
      station.send(Kind::key_repeat, 30, confirm);
      station.press(right, 100);
      station.send(Kind::key_repeat, 130, right);
      station.press(up, 150);
      station.press(left, 170);
      station.send({.kind = Kind::wheel, .notches = 3}, 200);
      station.press(confirm, 300);
      station.press(right, 305);
    });
    EXPECT_EQ(shown.answer(), 10);
    EXPECT_EQ(shown.patch(40).luminance.value, 15);
    EXPECT_EQ(shown.patch(41).luminance.value, 16);
    EXPECT_EQ(shown.patch(65).luminance.value, 20);
  }
}

class Decided : public ModelObserver {
 public:
  Decided(std::size_t answer, Seconds time) : answer_(answer), time_(time) {}
  [[nodiscard]] std::string description() const override { return ""; }
  void require_able(const Task& /*task*/) const override {}
  [[nodiscard]] std::vector<double> answer_chances(
      const Trial& trial, std::optional<std::size_t> /*previous*/) const override {
    std::vector<double> chances(trial.answers.size());
    chances.at(answer_) = 1;
    return chances;
  }
  [[nodiscard]] Seconds response_time(const Trial& /*trial*/, Random& /*random*/) const override {
    return time_;
  }

 private:
  std::size_t answer_;
  Seconds time_;
};

TEST(ModelStation, GivesEachKindOfAnswerInItsOwnTime) {
  const auto response = [](const Trial& trial, std::size_t answer, double time) {
    const Decided model(answer, Seconds{time});
    ModelStation station(reference_rig(), model, {1});
    return TrialLoop(station, TrialLoop::Focus::required).present(trial).response.value();
  };
  Trial early = by_key();
  early.epochs[1].opens_answers = true;
  early.answers.resize(1);
  for (const Trial& trial : {early, by_click(), by_dial(7, {3, true}), by_dial(7, {3})}) {
    for (std::size_t answer = 0; answer < trial.answers.size(); ++answer) {
      EXPECT_EQ(response(trial, answer, 0.045).answer, answer);
      EXPECT_NEAR(response(trial, answer, 0.045).time.value().count(), 0.045, 1e-8);
    }
  }
  EXPECT_EQ(response(limited(50), 1, 0.498).answer, 1);
  EXPECT_EQ(response(limited(50), 1, 0.502).answer, 2);
  EXPECT_EQ(response(limited(50), 2, 0.1).answer, 2);
}

class Stored : public testing::Test {
 protected:
  Stored() {
    writer.create({"S01", FileKind::pilot, "own", "custom"}, {"setting", "click_x", "click_y"});
    run.station.geometry = run.rig.geometry;
    run.station.geometry.columns = 320;
    run.station.geometry.rows = 240;
  }

  /// Gives the trial as it is read back.
  StoredTrial add(Trial trial, const Outcome& outcome) {
    if (!writer.last_run()) writer.add_run(run);
    trial.place.slot = ++trials;
    writer.add_attempt(trial, outcome, true, {});
    StoredTrial stored = ObserverFile(file).trial(trials);
    EXPECT_EQ(stored.trial, trial);
    return stored;
  }

  Home home;
  std::string file = home.folder / "S01.pilot.sqlite";
  Writer writer{file};
  limen::Run run{
      .protocol = Source{"own.yaml", "name: own"}, .rig = reference_rig(), .refresh = {100}};
  int trials = 0;
};

TEST_F(Stored, TrialsGiveBackEveryFrameAsItWasShown) {
  Trial unscored = by_dial(360, {7, true});
  unscored.scored = false;
  unscored.answers.push_back({Key{4}, false});
  Trial early = by_key();
  early.epochs[1].opens_answers = true;
  const std::vector<std::pair<Trial, Script>> cases{
      {unscored,
       [](FakeStation& station) {
         station.send({.kind = Kind::wheel, .notches = -9}, 100);
         click(station, 250);
       }},
      {by_click(), [](FakeStation& station) { click(station, 250, 4.25); }},
      {limited(50), pressing(right, 600)},
      {limited(50), pressing(right, 495)},
      {early, pressing(left, -50)}};
  for (const auto& [trial, script] : cases) {
    const Shown shown(trial, script);
    const StoredTrial stored = add(trial, shown.outcome);
    Stage stage(stored.trial);
    const std::vector<Frame> frames = stored.frames();
    ASSERT_EQ(frames.size() + 1, shown.station.shown.size());
    for (std::size_t flip = 0; flip < frames.size(); ++flip) {
      ASSERT_EQ(stage.scene(frames[flip]), shown.station.shown[flip].first);
      ASSERT_EQ(stage.moment(frames[flip]).noise, shown.station.shown[flip].second.noise);
    }
  }
  EXPECT_EQ(
      cell(file, "SELECT group_concat(json_array(correct, rt, setting, click_x), ' ') FROM trials"),
      "[null,0.25,179.0,null] [0,0.25,null,4.25] [0,null,null,null] [1,0.495,null,null] "
      "[0,0.05,null,null]");
  EXPECT_TRUE(writer.attempts().front().correct);
  EXPECT_EQ(cell(file, "SELECT dial FROM controls WHERE attempt_id = 1 AND frame = 41"), "358");
  EXPECT_EQ(cell(file, "SELECT key || down FROM keys WHERE attempt_id = 2"), "mouse-left1");
}

TEST_F(Stored, AReplayWritesTheWaitAsOneFrameOrAsShown) {
  const Trial trial = by_click();
  add(trial, Shown(trial, [](FakeStation& station) { click(station, 100, 6); }).outcome);
  for (const auto& [option, waited] : {std::pair{"--force", 1}, {"--as-shown", 11}}) {
    const std::string out = home.folder / (option + 2);
    const Finished replay = home.limen({"replay", file, "--trial", "1", "--out", out, option});
    ASSERT_THAT(replay.out, testing::HasSubstr(std::to_string(35 + waited) + " frames"))
        << replay.err;
    const Json epochs = Json::parse(contents(out + "/trial.json"))["epochs"];
    EXPECT_EQ(epochs[2]["frames"], waited);
    EXPECT_EQ(epochs[3]["first_frame"], 30 + waited);
  }
  const auto frame = [&](const std::string& number) {
    return contents(home.folder / ("as-shown/frame-00" + number + ".png"));
  };
  // The pointer moved 50 ms into the wait.
  EXPECT_TRUE(frame("30") == frame("35") && frame("35") != frame("36"));
}

TEST_F(Stored, FilesAreKeptOnceAndComeBackWithTheirRuns) {
  using namespace std::string_literals;
  // A BMP of one white pixel.
  const std::string image = "BM\x3a\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\1\0\0\0\1\0\0\0\1\0\x18\0"s +
                            std::string(24, '\0') + "\xff\xff\xff\0"s;
  const auto attach = [&](const std::string& table) {
    run.protocol.attachments = std::make_shared<Attachments>(Attachments::Files{
        {"face.bmp", {image, digest_of(image)}}, {"list.csv", {table, digest_of(table)}}});
  };
  attach("");
  Trial trial = by_key();
  trial.epochs[1].scene.items = {Picture{.hash = digest_of(image)}};
  add(trial, Shown(by_key(), pressing(left, 10)).outcome);
  const auto changes = [&] {
    auto now = Protocol();
    now.source = run.protocol;
    return differences(writer.last_run().value(), now, run.rig);
  };
  EXPECT_THAT(changes(), ElementsAre());
  attach("a\n1\n");
  EXPECT_THAT(changes(), ElementsAre("file list.csv: its contents differ"));
  writer.add_run(run);

  writer.copy_to(home.folder / "copy.sqlite");
  const ObserverFile copy(home.folder / "copy.sqlite");
  EXPECT_EQ(cell(copy.path(), "SELECT count(*) FROM files WHERE typeof(bytes) = 'blob'"), "3");
  EXPECT_EQ(copy.last_run().value().protocol.attachments->files().at("list.csv").bytes, "a\n1\n");
  const StoredTrial stored = copy.trial(1);
  EXPECT_EQ(stored.run.protocol.attachments->files().at("face.bmp").bytes, image);
  EXPECT_EQ(stored.run.protocol.attachments, copy.runs().front().protocol.attachments);
  EXPECT_THAT(std::get<Picture>(stored.trial.epochs[1].scene.items[0]).bitmap->gray,
              ElementsAre(testing::FloatNear(1, 1e-5F)));
}

}  // namespace
}  // namespace limen::test
