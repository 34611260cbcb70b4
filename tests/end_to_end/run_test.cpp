#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/lab.h"
#include "tests/support/process.h"

namespace limen::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;

int trials_in(const std::string& file) { return stored(file, "SELECT count(*) FROM trials"); }

class AtTheKeyboard : public testing::Test {
 protected:
  AtTheKeyboard() { home.environment["DISPLAY"] = screen.display(); }

  /// Presses these keys in turn until `done`, or until the program ends.
  void type_until(
      Process& program, const Words& keys,
      const std::function<bool()>& done = [] { return false; }) {
    Words command{"xdotool", "key", "--delay", "20"};
    command.insert(command.end(), keys.begin(), keys.end());
    wait_until([&] {
      if (!program.running() || done()) return true;
      screen.client(command);
      return false;
    });
  }

  VirtualScreen screen;
  Home home;
  std::string protocol = home.folder.write("short.yaml", short_study());
};

TEST_F(AtTheKeyboard, AKilledRunResumesWithEachTrialOnceAndAsInAnUnbrokenRun) {
  const auto command = [&](const char* data) {
    return Words{"run", protocol, "--observer",      "S01", "--pilot", "--seed",
                 "5",   "--data", home.folder / data};
  };
  const std::string file = home.folder / "killed/short/S01.pilot.sqlite";
  Process first = home.start(command("killed"));
  type_until(first, {"space", "z"}, [&] { return trials_in(file) >= 7; });
  const Finished rival = home.limen(command("killed"));
  EXPECT_EQ(rival.status, 1);
  EXPECT_THAT(rival.err, HasSubstr("in use by another run"));
  first.signal(SIGKILL);
  ASSERT_EQ(first.wait().status, 128 + SIGKILL);
  EXPECT_EQ(cell(file, "PRAGMA integrity_check"), "ok");
  EXPECT_THAT(trials_in(file), AllOf(testing::Ge(7), testing::Lt(12)));

  for (const char* data : {"killed", "unbroken"}) {
    Process run = home.start(command(data));
    type_until(run, {"space", "z"});
    EXPECT_THAT(run.wait().out, HasSubstr("has finished 1 of 4 sessions"));
  }
  EXPECT_EQ(cell(file, "SELECT group_concat(slot) FROM attempts NOT INDEXED"),
            "1,2,3,4,5,6,7,8,9,10,11,12");
  EXPECT_EQ(cell(file, "SELECT group_concat(DISTINCT clock) FROM keys"), "event");
  const char* plans = "SELECT group_concat(plan) FROM presentations";
  EXPECT_EQ(cell(file, plans), cell(home.folder / "unbroken/short/S01.pilot.sqlite", plans));
}

TEST_F(AtTheKeyboard, TwoEscapesOrASignalEndTheRunCleanly) {
  home.folder.write("short.yaml", edited(short_study(), "trials: 12", "trials: 120"));
  const std::string file = home.data("short/S01.pilot.sqlite");
  for (const int signal : {0, SIGINT, SIGTERM}) {
    const int before = trials_in(file);
    Process run = home.start({"run", protocol, "--observer", "S01", "--pilot"});
    type_until(run, {"space", "m"}, [&] { return trials_in(file) > before; });
    signal == 0 ? screen.client({"xdotool", "key", "Escape", "Escape"}) : run.signal(signal);
    EXPECT_THAT(run.wait().out, HasSubstr("The same command resumes session 1"));
  }
  EXPECT_EQ(cell(file, "SELECT group_concat(detail) FROM events WHERE kind = 'aborted'"),
            "escape,quit,quit");
  EXPECT_EQ(stored(file, "SELECT max(slot) FROM attempts WHERE trial"), trials_in(file));
}

TEST_F(AtTheKeyboard, ARunWhoseXServerGoesSaysSoAndResumesOnAnother) {
  const std::string file = home.data("short/S01.pilot.sqlite");
  const Words command{"run", protocol, "--observer", "S01", "--pilot"};
  const VirtualScreen doomed;
  home.environment["DISPLAY"] = doomed.display();
  Process first = home.start(command);
  wait_until([&] {
    doomed.client({"xdotool", "key", "space", "z"});
    return trials_in(file) >= 3;
  });
  doomed.vanish();
  const Finished finished = first.wait();
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("the display has gone"));
  EXPECT_GE(trials_in(file), 3);

  home.environment["DISPLAY"] = screen.display();
  Process second = home.start(command);
  type_until(second, {"space", "z"});
  EXPECT_EQ(cell(file, "SELECT group_concat(slot) FROM attempts NOT INDEXED"),
            "1,2,3,4,5,6,7,8,9,10,11,12");
}

TEST_F(AtTheKeyboard, AStepOfTheClockAltersNoTimeWithinATrial) {
  const std::string file = home.data("short/S01.pilot.sqlite");
  home.environment.insert(
      {{"LD_PRELOAD", LIMEN_CLOCK_STEP}, {"CLOCK_STEP_FILE", home.folder / "stepped"}});
  Process run = home.start({"run", protocol, "--observer", "S01", "--pilot"});
  type_until(run, {"space", "z"}, [&] { return trials_in(file) >= 3; });
  home.folder.write("stepped", "");
  type_until(run, {"space", "z"});
  EXPECT_EQ(run.wait().status, 0);
  EXPECT_EQ(stored(file, "SELECT at < started_at FROM events, runs WHERE kind = 'completed'"), 1);
  EXPECT_EQ(stored(file, "SELECT count(*) FROM trials WHERE rt BETWEEN 0 AND 60"), 12);
  EXPECT_EQ(stored(file, "SELECT min(time) >= 0 AND max(time) < 60 FROM flips"), 1);
  EXPECT_EQ(
      stored(
          file,
          "SELECT min(b.first_flip > a.first_flip) FROM attempts a, attempts b WHERE b.id > a.id"),
      1);
}

TEST_F(AtTheKeyboard, TheDotsDemoTakesArrowKeysThroughToASummary) {
  Process run = home.start({"run", "dots-demo", "--observer", "me", "--pilot"});
  type_until(run, {"space", "Up"});
  EXPECT_THAT(run.wait().out, HasSubstr("has finished 1 of 1 session"));
  const std::string file = home.data("dots-demo/me.pilot.sqlite");
  EXPECT_EQ(cell(file, "SELECT count(*) FROM trials WHERE choice = 1 AND correct = (sign = 1)"),
            "24");
  EXPECT_THAT(home.limen({"summary", file}).out, ContainsRegex("6 +1 +76 +4 +0\\.500"));
}

/// With a monitor's retrace. These need the processor to themselves.
class AtAMonitor : public AtTheKeyboard {
 protected:
  Process start_real_run() {
    // A slow rate leaves a software renderer on a busy computer time for each frame.
    home.folder.write(".config/limen/rig.yaml",
                      edited(edited(reference_rig().source.text, "100 Hz", "50 Hz"),
                             "source: assumed", "source: measured"));
    home.folder.write("short.yaml", edited(edited(short_study(), "gap: 10", "gap: 20"), "delay: 10",
                                           "delay: 20"));
    return home.start({"run", protocol, "--observer", "S01", "--new", "--yes"});
  }
  void set_refresh(const char* hertz, const char* driver = "blocking") {
    home.environment.insert(
        {{"LD_PRELOAD", LIMEN_RETRACE}, {"RETRACE_HZ", hertz}, {"RETRACE_DRIVER", driver}});
  }
};

/// Their flips are stamped on waking, which only a quiet computer does punctually enough.
using LongAtAMonitor = AtAMonitor;

TEST_F(LongAtAMonitor, ARealObserverIsRunAtTheMeasuredRate) {
  set_refresh("50");
  Process run = start_real_run();
  type_until(run, {"space", "z"});
  const Finished finished = run.wait();
  ASSERT_EQ(finished.status, 0) << finished.err;
  const std::string file = home.data("short/S01.sqlite");
  EXPECT_NEAR(std::stod(cell(file, "SELECT refresh_hz FROM runs")), 50, 0.25);
  EXPECT_EQ(cell(file, "SELECT count(timing_ok) FROM trials WHERE kind = 'real'"), "12");
}

TEST_F(AtAMonitor, ADriverThatQueuesFramesIsAskedWhenEachAppeared) {
  set_refresh("50", "oml");
  Process run = start_real_run();
  type_until(run, {"space", "z"});
  ASSERT_EQ(run.wait().status, 0);
  const std::string file = home.data("short/S01.sqlite");
  EXPECT_EQ(cell(file, "SELECT flip_method FROM runs"), "GLX_OML_sync_control");
  EXPECT_EQ(cell(file, "SELECT max(CAST(round(time * 1e6) AS INTEGER) % 20000) FROM flips"), "0");
}

TEST_F(LongAtAMonitor, ADriverThatQueuesFramesAndCannotBeAskedIsRefused) {
  set_refresh("50", "queueing");
  EXPECT_THAT(start_real_run().wait().err, HasSubstr("queues frames"));
}

TEST_F(AtAMonitor, APilotKeepsItsDurationsOnASlowerDesktop) {
  set_refresh("60");
  home.folder.write("short.yaml", edited(short_study(), "fixation: 20 ms", "fixation: 1000 ms"));
  const std::string file = home.data("short/S01.pilot.sqlite");
  Process run = home.start({"run", protocol, "--observer", "S01", "--pilot"});
  type_until(run, {"space", "z"}, [&] { return trials_in(file) >= 3; });
  // Frame for frame it would take 1.67 s.
  EXPECT_NEAR(std::stod(cell(file, "SELECT min(time) FROM flips WHERE frame = 100")), 1, 0.1);
}

TEST_F(AtAMonitor, ARealObserverIsRefusedAtAnotherRate) {
  set_refresh("40", "oml");
  const Finished finished = start_real_run().wait();
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, ContainsRegex("says 50 Hz, but the display .* (40|39\\.9)"));
}

TEST_F(AtTheKeyboard, ARealObserverIsRefusedWithoutARigOrARetrace) {
  const Words command{"run", protocol, "--observer", "S01", "--new", "--yes", "--assumed-gamma"};
  EXPECT_THAT(home.limen(command).err, HasSubstr("a real run needs a rig file"));
  home.folder.write(".config/limen/rig.yaml", reference_rig().source.text);
  const Finished finished = home.limen(command);
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("no trial was started"));
  EXPECT_FALSE(std::filesystem::exists(home.data("short/S01.sqlite")));
}

TEST_F(AtTheKeyboard, TheDemoScriptTakesKeysThroughToASummary) {
  std::filesystem::create_symlink(LIMEN_PROGRAM, home.folder / "limen");
  home.environment["LIMEN"] = home.folder / "limen";
  Process demo({source_file("scripts/demo")}, home.environment);
  type_until(demo, {"space", "equal"});
  EXPECT_THAT(demo.wait().out,
              AllOf(HasSubstr("1 pilot observer"), ContainsRegex("valid +24 +0\\.[0-9]+ +4\\.00")));

  home.environment.erase("DISPLAY");
  EXPECT_THAT(Process({source_file("scripts/demo")}, home.environment).wait().out,
              AllOf(HasSubstr("1 simulated observer"), ContainsRegex("invalid +6 ")));
}

}  // namespace
}  // namespace limen::test
