#pragma once

// Stand-ins for devices on a serial port, at the far end of a pseudo-terminal.

#include <functional>
#include <mutex>
#include <string>
#include <thread>

#include "app/devices/descriptor.h"

namespace limen::test {

class SerialDevice {
 public:
  /// Given what has come and not been taken, takes what it understands and gives the reply.
  using Firmware = std::function<std::string(std::string& pending)>;

  /// At any other `speed`, a termios constant, it hears nothing.
  explicit SerialDevice(unsigned speed, Firmware firmware = {});

  [[nodiscard]] const std::string& port() const { return port_; }
  /// All that it has heard.
  [[nodiscard]] std::string received() const;

 private:
  Descriptor master_, slave_;
  std::string port_, received_;
  mutable std::mutex guard_;
  std::jthread listener_;
};

/// Gives a whole reply to a measurement, without its line end. An empty one is silence.
using Measure = std::function<std::string()>;
SerialDevice minolta(Measure measure);
SerialDevice photo_research(Measure measure);

}  // namespace limen::test
