#include "tests/support/serial_devices.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>

#include <array>
#include <cstdlib>
#include <utility>

namespace limen::test {
namespace {

std::string line(const std::string& reply) { return reply.empty() ? "" : reply + "\r\n"; }

}  // namespace

SerialDevice::SerialDevice(unsigned speed, Firmware firmware)
    : master_(posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
  unlockpt(master_.number());
  port_ = ptsname(master_.number());
  // Held open, so that the port outlasts limen's use of it.
  slave_ = Descriptor(open(port_.c_str(), O_RDWR | O_NOCTTY | O_CLOEXEC));
  listener_ =
      std::jthread([this, speed, firmware = std::move(firmware)](const std::stop_token& stop) {
        std::string pending;
        for (pollfd watched{master_.number(), POLLIN}; !stop.stop_requested();) {
          char byte = 0;
          termios settings{};
          if (poll(&watched, 1, 20) <= 0 || read(master_.number(), &byte, 1) != 1) continue;
          if (tcgetattr(slave_.number(), &settings) != 0 || cfgetospeed(&settings) != speed)
            continue;
          const std::string reply = firmware ? firmware(pending += byte) : "";
          if (write(master_.number(), reply.data(), reply.size()) < 0) return;
          const std::scoped_lock lock(guard_);
          received_ += byte;
        }
      });
}

std::string SerialDevice::received() const {
  const std::scoped_lock lock(guard_);
  return received_;
}

SerialDevice minolta(Measure measure) {
  return SerialDevice(B4800, [measure = std::move(measure)](std::string& pending) -> std::string {
    if (!pending.ends_with("\r\n")) return "";
    const std::string command = std::exchange(pending, "");
    if (command == "MES\r\n") return line(measure());
    return line(command == "MDS,04\r\n" ? "OK00" : "ER00");
  });
}

SerialDevice photo_research(Measure measure) {
  return SerialDevice(
      B9600,
      [measure = std::move(measure), remote = true](std::string& pending) mutable -> std::string {
        if (pending == "Q" || (!remote && pending == "PHOTO")) {
          remote = std::exchange(pending, "") != "Q";
          return line(remote ? " REMOTE MODE" : "");
        }
        if (!remote || !pending.ends_with('\r')) return "";
        const std::string command = std::exchange(pending, "");
        if (command == "M2\r") return line(measure());
        return line(command == "SU1\r" ? "00000" : "-1000");
      });
}

}  // namespace limen::test
