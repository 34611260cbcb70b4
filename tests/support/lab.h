#pragma once

#include <string>

#include "app/study/study.h"
#include "tests/support/fake_station.h"
#include "tests/support/protocols.h"

namespace limen::test {

/// The one cell that a query gives, as text, read as any other program would.
std::string cell(const std::filesystem::path& file, const std::string& sql);

/// A whole number from a file that a run may not have made yet. It is 0 until there is one.
int stored(const std::filesystem::path& file, const std::string& sql);

/// Runs a real observer at a fake display. Tests change the members between runs.
struct Lab {
  Folder folder;
  std::string protocol = short_study();
  Rig rig = rig_with("source: assumed", "source: measured");
  Enrolment enrolment{.observer = "S01", .data = folder.path(), .seed = 1};
  Terminal::Answers options{{"--yes", "yes"}, {"--new", "yes"}, {"--accept-screening", "yes"}};
  FakeStation::Script observer = attentive;
  bool tracked = false;
  /// All that the last run printed.
  std::string terminal;

  /// One start of the program, with these lines typed at the terminal. Gives the session's number.
  int run(const std::string& typed = "");
  [[nodiscard]] std::filesystem::path file() const;
  [[nodiscard]] std::string query(const std::string& sql) const { return cell(file(), sql); }
  /// Such as "paused escape, resumed, completed".
  [[nodiscard]] std::string events() const {
    return query("SELECT group_concat(trim(kind || ' ' || detail), ', ') FROM events");
  }
  /// The slot and status of each attempt that was not answered, such as "3 late, 5 ambiguous".
  [[nodiscard]] std::string set_aside() const {
    return query(
        "SELECT group_concat(slot || ' ' || status, ', ') FROM attempts NOT INDEXED WHERE trial IS "
        "NULL");
  }
};

}  // namespace limen::test
