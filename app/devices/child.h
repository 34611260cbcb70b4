#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <vector>

#include "app/devices/descriptor.h"

namespace limen {

/// Another limen, in a session of its own, so that nothing that befalls this one reaches it. No
/// call waits for it.
class Child {
 public:
  /// Given any `input`, its standard input is a file of that, which is on no disk.
  explicit Child(std::vector<std::string> arguments,
                 const std::optional<std::string>& input = std::nullopt);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  /// Leaves it running.
  ~Child() = default;

  void send(const std::string& text) const;
  /// What it has written to standard output and to standard error since the last call.
  [[nodiscard]] std::string take_output() const;
  std::string take_errors();
  /// None while it runs. Ask before taking the last of its output.
  std::optional<int> status();
  void terminate();

 private:
  Descriptor input_, output_, errors_;
  off_t errors_taken_ = 0;
  pid_t id_ = 0;
  std::optional<int> status_;
};

}  // namespace limen
