#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/stat.h>
#include <termios.h>

#include <cmath>
#include <csignal>

#include "tests/support/commands.h"
#include "tests/support/lab.h"
#include "tests/support/network_devices.h"
#include "tests/support/serial_devices.h"
#include "tests/support/x_client.h"

namespace limen::test {
namespace {

using nlohmann::json;
using testing::AllOf;
using testing::Contains;
using testing::HasSubstr;

/// The stand-in meters see this monitor on the X server's screen.
double true_luminance(double share) { return 0.4 + 99.6 * std::pow(share, 2.6); }

class AtARig : public AtTheTerminal {
 protected:
  explicit AtARig(int depth = 24) : screen("800x600", depth) {
    home.environment["DISPLAY"] = screen.display();
    succeed({"rig", "new", "--width", "40 cm", "--distance", "57", "--refresh", "50", "--yes"});
  }

  [[nodiscard]] double seen() const { return other.luminance(2.6, 0.4, 100); }
  [[nodiscard]] Rig rig() const { return read_rig(path); }
  void add_to_rig(const std::string& lines) {
    home.folder.write(".config/limen/rig.yaml", contents(path) + lines);
  }
  void give_retrace(const char* hertz) {
    home.environment.insert(
        {{"LD_PRELOAD", LIMEN_RETRACE}, {"RETRACE_HZ", hertz}, {"RETRACE_DRIVER", "oml"}});
  }

  static Words calibration_with(const char* meter, const SerialDevice& device) {
    return {"rig",      "calibrate", "--meter",  meter,  "--port", device.port(),
            "--levels", "9",         "--settle", "0 ms", "--yes"};
  }

  void expect_true_curve() const {
    const GammaCurve gamma = rig().gamma;
    for (int code = 0; code <= gamma.top_code(); ++code)
      ASSERT_NEAR(gamma.table()[code].value, true_luminance(1.0 * code / gamma.top_code()), 0.15)
          << code;
  }

  Process start_pilot(const Words& more = {}) {
    Words arguments{"run", protocol, "--observer", "P", "--pilot"};
    arguments.insert(arguments.end(), more.begin(), more.end());
    return home.start(arguments);
  }

  /// Answers trials until the pilot's file has a row for this query.
  void type_until(Process& run, const std::string& rows) {
    wait_until([&] {
      if (!run.running()) throw std::runtime_error(run.wait().err);
      screen.client({"xdotool", "key", "--delay", "30", "space", "z"});
      return std::filesystem::exists(file) && ObserverFile(file).identity() &&
             !cell(file, "SELECT 1 FROM " + rows).empty();
    });
  }

  VirtualScreen screen;
  XClient other{screen.display()};
  std::string path = home.folder / ".config/limen/rig.yaml";
  std::string file = home.data("short/P.pilot.sqlite");
  std::string protocol = home.folder.write(
      "short.yaml",
      edited(edited(edited(short_study(), "gap: 10", "gap: 200"), "delay: 10", "delay: 20"),
             "fixation: 20", "fixation: 200"));
};

TEST_F(AtARig, NewReadsTheExactModeAndKeepsAnEarlierRigUnlessForced) {
  other.set_mode(800, 600, 65.4, 1024, 640);
  const Words command{"rig", "new", "--width", "36,5", "--distance", "0.6 m", "--yes"};
  EXPECT_THAT(refuse(command), HasSubstr("--force"));
  const Finished asked = home.start({"rig", "new", "--force", "--yes"}, "wide\n365\n").wait();
  EXPECT_THAT(asked.err, AllOf(HasSubstr("800 x 600 at 99.792 Hz"), HasSubstr("pass --distance")));
  EXPECT_EQ(rig().refresh.value, 50);
  Words forced = command;
  forced.emplace_back("--force");
  succeed(forced);
  EXPECT_NEAR(rig().refresh.value, 65.4e6 / 1024 / 640, 1e-3);
  EXPECT_EQ(rig().geometry, (Geometry{{36.5}, {27.375}, {60}, 800, 600}));
  EXPECT_EQ(read_rig(path + ".old").refresh.value, 50);
}

TEST_F(AtARig, NewDrawsItsRulerToScaleAndLearnsFromItsTrueLength) {
  Process run = home.start({"rig", "new", "--force", "--refresh", "50"}, "40\n57\n27\n18\n");
  const auto await_bar = [&](int pixels, int row) {
    wait_until([&] {
      const int left = 400 - pixels / 2;
      return other.code_at(left + 3, row) == 0 && other.code_at(left + pixels - 2, row) == 0 &&
             other.code_at(left + pixels + 2, row) > 0;
    });
  };
  // 30 cm at 20 pixels each, under an upright 18 cm.
  await_bar(600, 479);
  screen.client({"xdotool", "key", "Escape"});
  // The picture is 36 cm wide, then, and the line 28 cm long.
  await_bar(622, 479);
  screen.client({"xdotool", "key", "space"});
  ASSERT_EQ(run.wait().status, 0);
  EXPECT_EQ(rig().geometry, (Geometry{{36}, {30}, {57}, 800, 600}));
}

TEST_F(AtARig, CalibrateFindsTheMonitorsCurveAndMeasuresThroughIt) {
  const SerialDevice meter = minolta([&] { return fmt::format("OK00,CcPM {:.3f}", seen()); });
  EXPECT_LT(json_of(calibration_with("LS-100", meter))["linearity_error"], 0.002);
  expect_true_curve();
  EXPECT_EQ(rig().calibration.value().date, today());
  const SerialDevice later = minolta([&] { return fmt::format("OK00,CcPM {:.3f}", 0.8 * seen()); });
  Words check = calibration_with("ls-100", later);
  check.emplace_back("--check");
  EXPECT_THAT(expect_status(1, check).out, HasSubstr("20.08% of the range"));
}

class AtATenBitRig : public AtARig {
 protected:
  AtATenBitRig() : AtARig(30) {}
};

TEST_F(AtATenBitRig, AllOfItsGraysAreCalibratedAndShown) {
  const SerialDevice meter =
      photo_research([&] { return fmt::format("00000,0,1.0e+00,{:.4e},1.0e+00", seen()); });
  EXPECT_LT(json_of(calibration_with("pr-670", meter))["linearity_error"], 0.002);
  EXPECT_EQ(rig().gamma.top_code(), 1023);
  expect_true_curve();
  const json tested = json::parse(home.limen({"rig", "test", "--json"}).out);
  EXPECT_EQ(tested["bits"], 10);
  EXPECT_EQ(tested["reads_back"], true);
}

TEST_F(AtARig, ATenBitRigIsRefusedOnAnEightBitScreenButStillPilots) {
  home.folder.write(".config/limen/rig.yaml", edited(contents(path), "bits: 8", "bits: 10"));
  EXPECT_THAT(
      home.limen({"run", protocol, "--observer", "S", "--new", "--yes", "--assumed-gamma"}).err,
      HasSubstr("DefaultDepth 30"));
  Process run = start_pilot();
  type_until(run, "trials");
}

TEST_F(AtARig, AMetersErrorOrAnUnsteadyMonitorLeavesTheOldCalibrationAndSavesTheReadings) {
  const std::string before = contents(path);
  const SerialDevice dying =
      minolta([&] { return seen() < 10 ? "ER30" : fmt::format("OK00,CcPM {:.1f}", seen()); });
  const std::string message = expect_status(1, calibration_with("ls-100", dying)).err;
  EXPECT_THAT(message, HasSubstr("battery"));
  const std::size_t start = message.find(home.folder.path().string());
  EXPECT_EQ(contents(message.substr(start, message.find(',', start) - start)),
            "level,luminance\n255,100\n224,71.5\n192,48\n160,30\n128,17\n");
  int readings = 0;
  const SerialDevice fading = minolta(
      [&] { return fmt::format("OK00,CcPM {:.3f}", seen() * (++readings > 9 ? 0.95 : 1)); });
  EXPECT_THAT(expect_status(1, calibration_with("ls-100", fading)).err,
              HasSubstr("off by 5.0% of its range"));
  EXPECT_EQ(contents(path), before);
}

TEST_F(AtARig, CalibrateTakesReadingsFromAPipeOrTypedInTheWindow) {
  std::vector<std::string> numbers;
  for (int step = 8; step >= 0; --step)
    numbers.push_back(fmt::format("{:.2f}", true_luminance(std::min(255, 32 * step) / 255.0)));
  for (int step = 8; step > 0; --step)
    numbers.push_back(fmt::format("{:.2f}", 0.4 + 99.6 * step / 8));
  std::string lines;
  for (const std::string& number : numbers)
    lines += (lines.empty() ? "" : "\n") + edited(number, ".", ",");
  ASSERT_EQ(home.start({"rig", "calibrate", "--levels", "9"}, lines).wait().status, 0);
  expect_true_curve();
  EXPECT_THAT(home.start({"rig", "calibrate"}, "100\n").wait().err,
              HasSubstr("no more readings came"));

  const std::string quiet = home.folder / "quiet";
  ASSERT_EQ(mkfifo(quiet.c_str(), 0600), 0);
  Process typed({"sh", "-c", R"(exec "$0" rig calibrate <>"$1" 2>&1)", LIMEN_PROGRAM, quiet},
                home.environment);
  wait_until([&] { return typed.out().ends_with("cd/m²: "); });
  screen.client(
      {"xdotool", "key", "9", "7", "BackSpace", "KP_8", "comma", "5", "Return", "Escape"});
  EXPECT_THAT(typed.wait().out, AllOf(HasSubstr("98.5\nReading 2 of 17"),
                                      HasSubstr("keeps its earlier calibration")));
}

TEST_F(AtARig, BothRealDisplaysCalibrateFromTheirFilesAndAnOldCalibrationIsMentioned) {
  home.environment.erase("DISPLAY");
  home.folder.write("short.yaml", edited(contents(protocol), "60 cd/m2", "50%"));
  for (const char* name : {"photometer_lcd.csv", "photometer_crt.csv"}) {
    SKIP_WITHOUT(published_data(name));
    EXPECT_LT(json_of({"rig", "calibrate", "--readings", published_data(name), "--rig",
                       path})["leave_one_out_error"],
              0.01);
    EXPECT_EQ(home.limen({"check", protocol}).err, "");
  }
  EXPECT_EQ(rig().gamma.table()[48].value, 0);
  EXPECT_GT(rig().gamma.code_for({0.1}), 48);
  succeed({"rig", "calibrate", "--readings", published_data("photometer_crt.csv"), "--date",
           "2020-01-01"});
  EXPECT_THAT(home.limen({"run", protocol, "--observer", "S"}).err, HasSubstr("days old"));
}

TEST_F(AtARig, ARunIsRefusedUnderNightLightUnlessThatWasCalibrated) {
  std::string csv = "level,luminance\n";
  for (int level = 0; level <= 255; level += 15)
    csv += fmt::format("{},{}\n", level, true_luminance(level / 255.0));
  const Words calibrate{"rig", "calibrate", "--readings", home.folder.write("gray.csv", csv)};
  const Words run{"run", protocol, "--observer", "S", "--new", "--yes"};
  other.dim_blue(1);
  succeed(calibrate);
  other.dim_blue(0.8);
  EXPECT_THAT(expect_status(1, run).err, HasSubstr("Turn off night light"));
  EXPECT_THAT(expect_status(0, calibrate).err, HasSubstr("ramp is not linear"));
  EXPECT_THAT(expect_status(1, run).err, HasSubstr("not locked"));
}

TEST_F(AtARig, TestGivesItsFiguresAndEveryRemedyForABadDisplay) {
  other.set_mode(800, 600, 32.768, 1024, 640);
  other.set_mode(800, 600, 39.3216, 1024, 640);
  other.become_compositor(true);
  home.environment["WAYLAND_DISPLAY"] = "wayland-none";
  add_to_rig("markers: {serial: {port: absent, codes: {cue: 1}}}\n");
  const json found = json::parse(expect_status(1, {"rig", "test", "--json"}).out);
  EXPECT_EQ(found["verified"], false);
  EXPECT_EQ(found["scenes"][1]["name"], "gabors");
  EXPECT_GT(found["scenes"][1]["frame_ms"], 0);
  for (const char* remedy : {"Xorg session", "Turn on vertical sync", "compositor stands",
                             "--mode 800x600 --rate 50.00", "absent: No such file"})
    EXPECT_THAT(found["problems"].get<Words>(), Contains(HasSubstr(remedy)));
}

using LongRigAtAMonitor = AtARig;

TEST_F(LongRigAtAMonitor, IsVerifiedAndFlashesItsPhotodiodePatchWithMarkers) {
  give_retrace("50");
  const SerialDevice box(B115200);
  add_to_rig("markers: {serial: {port: " + box.port() + ", codes: {stimulus: 7}}}\n");
  Process test = home.start({"rig", "test", "--photodiode", "--json"});
  wait_until([&] { return !box.received().empty(); });
  for (const int code : {0, 255, 0, 255, 0})
    wait_until([&] { return other.code_at(39, 39) == code; });
  EXPECT_EQ(other.code_at(40, 40), 186);
  screen.client({"xdotool", "key", "Escape"});
  const json found = json::parse(test.wait().out);
  EXPECT_EQ(found["verified"], true) << found;
  EXPECT_NEAR(found["refresh_hz"], 50, 1e-3);
  EXPECT_NEAR(found["photodiode"]["lit_ms"], 100, 1e-3);
  EXPECT_EQ(box.received().substr(0, 4), std::string("\7\0\7\0", 4));
}

TEST_F(AtARig, TheMouseStandsInForTheEyeInAPilotOnly) {
  Process run = start_pilot({"--mouse-gaze"});
  type_until(run, "trials");
  screen.client({"xdotool", "mousemove", "600", "300"});
  type_until(run, "events WHERE detail LIKE 'gaze is 9.9% deg from the cross'");
  add_to_rig("gaze: {tracker: mouse}\n");
  EXPECT_THAT(refuse({"run", protocol, "--observer", "S"}), HasSubstr("only in pilots"));
}

TEST_F(AtARig, ARunStoresGazeSendsMarkersAndPausesWhileTheTrackerIsGone) {
  SKIP_WITHOUT_LIBLSL();
  ISOLATE_NETWORK_OR_SKIP();
  FakeGazepoint tracker;
  add_to_rig(
      fmt::format("gaze: {{tracker: gazepoint, port: {}}}\nliblsl: {}\nmarkers: {{lsl: "
                  "limen}}\nphotodiode: {{corner: top-right}}\n",
                  tracker.port(), liblsl_path()));
  Process run = start_pilot();
  LslRecorder recorder;
  type_until(run, "trials");
  EXPECT_EQ(other.code_at(799, 0) % 255, 0);
  tracker.mood = FakeGazepoint::Mood::hanging_up;
  type_until(run, "events WHERE detail LIKE '%eye tracker has stalled%'");
  const std::string answered = cell(file, "SELECT count(*) FROM trials");
  tracker.mood = FakeGazepoint::Mood::sending;
  type_until(run, "trials WHERE trial > " + answered);
  run.signal(SIGTERM);
  EXPECT_EQ(run.wait().status, 0);
  EXPECT_EQ(cell(file, "SELECT count(*) > 50 AND max(abs(x)) = 0 FROM gaze"), "1");
  const auto [text, stamp] = recorder.next().value();
  EXPECT_EQ(text, "fixation session=1 block=1 slot=1 attempt=1");
  EXPECT_NEAR(stamp, std::stod(cell(file, "SELECT first_flip FROM attempts WHERE id = 1")), 1e-6);
}

TEST_F(AtARig, ARunOpensNoNetworkSocketUnlessTheRigAsks) {
  ISOLATE_NETWORK_OR_SKIP();
  Process run = start_pilot();
  type_until(run, "trials");
  // Each table has a line of headings, and one for each socket in this namespace.
  for (const char* table : {"tcp", "udp", "tcp6", "udp6"})
    EXPECT_LE(std::ranges::count(contents(std::string("/proc/thread-self/net/") + table), '\n'), 1)
        << table;
}

}  // namespace
}  // namespace limen::test
