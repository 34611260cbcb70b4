#pragma once

#include <sys/types.h>

#include <csignal>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace limen::test {

using Words = std::vector<std::string>;
using Environment = std::map<std::string, std::string>;

struct Finished {
  /// The exit status, or 128 plus the signal.
  int status = 0;
  std::string out, err;
};

/// A program that gets only the input given, and no variables but PATH and those given. It dies
/// with the test.
class Process {
 public:
  explicit Process(const Words& command, Environment environment = {},
                   const std::string& input = "");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  [[nodiscard]] bool running();
  void signal(int number) const;
  /// What it has printed so far.
  [[nodiscard]] std::string out() const { return contents(streams_ / "out"); }
  Finished wait();

 private:
  Folder streams_;
  pid_t id_;
  int status_ = -1;
};

/// Throws if `condition` is not met in nine minutes.
void wait_until(const std::function<bool()>& condition);

/// An X server of the test's own.
class VirtualScreen {
 public:
  explicit VirtualScreen(const std::string& size = "1280x960", int depth = 24);

  [[nodiscard]] const std::string& display() const { return display_; }
  /// As when a user logs out.
  void vanish() const { server_.signal(SIGTERM); }
  /// Runs an X client, such as xdotool, which must succeed.
  void client(const Words& command) const;

 private:
  Process server_;
  std::string display_;
};

/// A researcher's account, with limen's default folders inside it.
struct Home {
  Folder folder;
  Environment environment{{"HOME", folder.path()}};

  [[nodiscard]] Process start(Words arguments, const std::string& input = "") const;
  [[nodiscard]] Finished limen(Words arguments) const { return start(std::move(arguments)).wait(); }
  [[nodiscard]] std::string data(const std::string& file) const {
    return folder / (".local/share/limen/" + file);
  }
};

}  // namespace limen::test
