#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "app/devices/descriptor.h"
#include "stimuli/units.h"

namespace limen {

/// A device did not do as it should. The message has the cause and the remedy.
class DeviceError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Refuses a device file that did not open. `group` is the one that may use it.
Descriptor open_device(const std::filesystem::path& path, int flags, std::string_view group);

/// Lines of text to and from a device. No call waits longer than it is told to.
class Link {
 public:
  enum class Framing { eight_none_one, seven_even_two };

  static Link serial(const std::filesystem::path& port, int baud, Framing framing);
  static Link tcp(const std::string& host, int port, Seconds patience);
  /// Runs a program on a terminal of its own, until the link goes.
  static Link program(std::vector<std::string> command);
  /// From a terminal or a pipe, whose descriptor stays the caller's.
  static Link reading(int descriptor);

  [[nodiscard]] bool try_write(std::string_view bytes) const;
  void write(std::string_view bytes) const;
  /// The next line that is not blank, trimmed. None if it does not come in time, or has closed.
  std::optional<std::string> read_line(Seconds patience);
  [[nodiscard]] bool closed() const { return closed_; }
  /// So that a late reply to one command cannot pass for the reply to the next.
  void discard_input();

 private:
  Link(Descriptor descriptor, std::string name)
      : descriptor_(std::move(descriptor)), name_(std::move(name)) {}
  void receive(Seconds patience);

  Descriptor descriptor_;
  std::string name_, received_;
  bool is_socket_ = false, closed_ = false;
  /// From a device, half a line is half a number.
  bool takes_unended_line_ = false;
  std::shared_ptr<void> child_;
};

}  // namespace limen
