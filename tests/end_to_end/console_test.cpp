#include <gmock/gmock.h>

#include <csignal>

#include "tests/support/commands.h"
#include "tests/support/lab.h"
#include "tests/support/x_client.h"

namespace limen::test {
namespace {

using testing::HasSubstr;

constexpr unsigned long button_colour = 0xCFE5F3;
constexpr unsigned long first_series = 0x0072B2;

/// The console is at the left of the screen, and the observer's window beside it.
class AtTheConsole : public AtTheTerminal {
 protected:
  explicit AtTheConsole(const char* size = "2600x1100") : screen(size) {
    home.environment["DISPLAY"] = screen.display();
    wait_until([&] { return exists(home.folder.path() / "managed"); });
  }

  /// Chooses the protocol by typing its path.
  void open(const std::string& text) {
    console.emplace(Words{LIMEN_PROGRAM}, home.environment);
    wait_until([&] {
      if (!console->running()) throw std::runtime_error(console->wait().err);
      return other.focused() == "limen console" && other.count(button_colour, 0, 0, 1240, 120) > 0;
    });
    click(100, 88);
    type(home.folder.write("short.yaml", text));
    click(350, 94);
    screen.client({"xdotool", "type", "P"});
  }

  void click(int x, int y) {
    screen.client({"xdotool", "mousemove", std::to_string(x), std::to_string(y), "sleep", "0.3",
                   "click", "1", "sleep", "0.3"});
  }
  void type(const std::string& line) {
    screen.client({"xdotool", "type", line});
    screen.client({"xdotool", "key", "Return", "sleep", "0.5"});
  }

  void start_pilot() {
    click(730, 94);
    await_focus("limen");
  }

  void await_focus(const std::string& title) {
    wait_until([&] { return other.focused() == title; });
  }

  [[nodiscard]] bool has(const std::string& rows) const {
    return std::filesystem::exists(file) && ObserverFile(file).identity() &&
           !cell(file, "SELECT 1 FROM " + rows).empty();
  }

  void answer_until(const std::string& rows) {
    wait_until([&] {
      if (has(rows)) return true;
      screen.client({"xdotool", "key", "--delay", "40", "space", "z"});
      return false;
    });
  }

  VirtualScreen screen;
  Process manager{{"openbox", "--config-file", source_file("tests/support/openbox.xml"),
                   "--startup", "touch " + home.folder / "managed"},
                  {{"DISPLAY", screen.display()}, {"HOME", home.folder.path()}}};
  XClient other{screen.display()};
  std::optional<Process> console;
  std::string file = home.data("short/P.pilot.sqlite");
};

TEST_F(AtTheConsole, RunsAPilotWithAPauseAndNotesFromLaunchToTheEnd) {
  open(short_study());
  start_pilot();
  answer_until("trials WHERE trial = 3");
  // The copy of the observer's gray screen, and the accuracy.
  wait_until([&] {
    return other.code_at(30, 140) == 186 && other.count(first_series, 440, 120, 790, 300) > 0;
  });
  click(45, 490);
  click(45, 528);
  EXPECT_EQ(other.focused(), "limen");

  click(60, 60);
  wait_until([&] { return has("events WHERE kind = 'paused'"); });
  wait_until([&] {
    click(200, 492);
    return other.focused() == "limen console";
  });
  click(200, 492);
  type("=z m <b> z");
  wait_until([&] { return has("events WHERE detail LIKE '=z%'"); });
  click(60, 60);
  await_focus("limen");
  answer_until("events WHERE kind = 'completed'");
  await_focus("limen console");
  EXPECT_EQ(
      cell(file,
           "SELECT group_concat(kind || ' ' || detail, ', ') FROM events WHERE kind != 'warning'"),
      "note Noise, paused console, note =z m <b> z, resumed , completed ");
  EXPECT_EQ(cell(file, "SELECT count(*) || ' ' || max(choice) FROM trials"), "12 1");

  wait_until([&] {
    click(45, 226);
    return has(
        "events WHERE kind = 'note' AND rowid > (SELECT rowid FROM events WHERE kind = "
        "'completed')");
  });

  // Back in the study, the session is shown as done.
  wait_until([&] {
    screen.client({"xdotool", "key", "F10"});
    return other.count(0xCDEBDD, 260, 120, 900, 100) > 0;
  });
}

TEST_F(AtTheConsole, FreezingOrKillingItLeavesTheSessionWhole) {
  open(edited(short_study(), "trials: 12", "trials: 36"));
  start_pilot();
  answer_until("trials WHERE trial = 2");
  console->signal(SIGSTOP);
  // By then the pipe has long been full.
  answer_until("trials WHERE trial = 28");
  console->signal(SIGKILL);
  EXPECT_EQ(console->wait().status, 128 + SIGKILL);
  screen.client({"xdotool", "search", "--name", "^limen$", "windowfocus"});
  answer_until("events WHERE kind = 'completed'");
  EXPECT_EQ(
      cell(file,
           "SELECT count(*) || ' ' || count(DISTINCT slot) || ' ' || count(trial) FROM attempts"),
      "36 36 36");
  EXPECT_EQ(cell(file, "SELECT count(*) FROM runs"), "1");
  EXPECT_EQ(cell(file, "PRAGMA integrity_check"), "ok");
}

TEST_F(AtTheConsole, FitsTheModelsDuringARunAndEndsItOnlyWhenAskedTwice) {
  const std::string study = short_study();
  open(study.substr(0, study.find("staircases:")) +
       "blocks: {test: {task: attention, response: choice, trials: 6, contrast: 0.3}}\nsessions: "
       "[{blocks: [test, test, test]}]\n");
  start_pilot();
  answer_until("trials WHERE trial = 6");
  wait_until([&] {
    click(600, 138);
    return other.count(first_series, 440, 200, 790, 500) > 100;
  });
  EXPECT_FALSE(std::filesystem::exists(home.folder / ".cache/limen"));
  click(200, 60);
  EXPECT_FALSE(has("events WHERE kind = 'aborted'"));
  click(200, 60);
  wait_until([&] { return has("events WHERE kind = 'aborted'"); });
}

TEST_F(AtTheConsole, PreviewsATrialAndSavesAReportByKeyboardAndMouse) {
  simulate(home.folder.write("short.yaml", short_study()), "M", {"--contrast", "0.3"});
  open(short_study());
  screen.client({"xdotool", "key", "F2"});
  const auto is_plain = [&] { return other.count(0xBABABA, 500, 370, 100, 80) == 100 * 80; };
  wait_until(is_plain);
  click(520, 130);
  wait_until([&] { return !is_plain(); });
  screen.client({"xdotool", "key", "F4", "sleep", "1", "key", "F5"});
  wait_until([&] { return other.count(first_series, 270, 150, 950, 640) > 0; });
  screen.client({"xdotool", "key", "F7"});
  wait_until([&] {
    return std::ranges::any_of(
        std::filesystem::directory_iterator(home.data("short")),
        [](const auto& entry) { return entry.path().extension() == ".html"; });
  });
}

/// A real observer, on the one screen.
class ConsoleAtAMonitor : public AtTheConsole {
 protected:
  ConsoleAtAMonitor() : AtTheConsole("1280x960") {
    file = home.data("short/P.sqlite");
    home.folder.write(".config/limen/rig.yaml",
                      edited(edited(reference_rig().source.text, "100 Hz", "50 Hz"),
                             "source: assumed", "source: measured"));
    home.environment.insert(
        {{"LD_PRELOAD", LIMEN_RETRACE}, {"RETRACE_HZ", "50"}, {"RETRACE_DRIVER", "oml"}});
    open(edited(edited(short_study(), "gap: 10", "gap: 20"), "delay: 10", "delay: 20"));
    screen.client({"xdotool", "key", "F5"});
    // Is this a new observer? Start?
    wait_until([&] {
      type("yes");
      return other.focused() == "limen";
    });
  }
};

TEST_F(ConsoleAtAMonitor, KillingItCostsARealObserverNoTrial) {
  answer_until("trials WHERE trial = 3");
  console->signal(SIGKILL);
  answer_until("events WHERE kind = 'completed'");
  EXPECT_EQ(cell(file, "SELECT count(trial) || ' ' || count(DISTINCT run) FROM attempts"), "12 1");
  EXPECT_FALSE(has("attempts WHERE status NOT IN ('answered', 'late')"));
}

TEST_F(ConsoleAtAMonitor, HidesAccuracyUntilTheObserverHasLeft) {
  answer_until("events WHERE kind = 'completed'");
  await_focus("limen console");
  const auto shows_figures = [&] { return other.count(first_series, 440, 190, 790, 600) > 0; };
  screen.client({"xdotool", "sleep", "1"});
  EXPECT_FALSE(shows_figures());
  wait_until([&] {
    click(600, 162);
    return shows_figures();
  });
}

TEST_F(AtTheTerminal, WithNoDisplayLimenAloneListsItsCommands) {
  EXPECT_THAT(succeed({}), HasSubstr("report"));
  EXPECT_THAT(expect_status(1, {"console"}).err, HasSubstr("no display"));
}

}  // namespace
}  // namespace limen::test
