#include "app/devices/link.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <netdb.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <termios.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <csignal>
#include <cstring>
#include <map>

#include "app/devices/station.h"
#include "paradigms/input/text.h"

namespace limen {
namespace {

constexpr std::size_t longest_line = 1 << 16;

bool ready(const Descriptor& descriptor, short event, Seconds patience) {
  pollfd watched{descriptor.number(), event};
  return poll(&watched, 1, static_cast<int>(std::ceil(1000 * std::max(0.0, patience.count())))) > 0;
}

speed_t speed_of(int baud) {
  static const std::map<int, speed_t> speeds{
      {4800, B4800},     {9600, B9600},      {19200, B19200},   {38400, B38400},
      {57600, B57600},   {115200, B115200},  {230400, B230400}, {460800, B460800},
      {921600, B921600}, {2000000, B2000000}};
  return speeds.at(baud);
}

/// Gives 0, or the cause of failure.
int connect_within(const Descriptor& socket, const addrinfo& address, Seconds patience) {
  if (connect(socket.number(), address.ai_addr, address.ai_addrlen) == 0) return 0;
  if (errno != EINPROGRESS) return errno;
  int cause = ETIMEDOUT;
  socklen_t size = sizeof cause;
  if (ready(socket, POLLOUT, patience))
    getsockopt(socket.number(), SOL_SOCKET, SO_ERROR, &cause, &size);
  return cause;
}

}  // namespace

Descriptor open_device(const std::filesystem::path& path, int flags, std::string_view group) {
  Descriptor device(open(path.c_str(), flags | O_NOCTTY | O_NONBLOCK | O_CLOEXEC));
  if (device.is_open()) return device;
  const int cause = errno;
  throw DeviceError(fmt::format("cannot open {}: {}. {}.", path.string(), std::strerror(cause),
                                cause == EACCES
                                    ? fmt::format("Join the group '{}', and log in again", group)
                                    : "Check the cable and the device's name"));
}

Link Link::serial(const std::filesystem::path& port, int baud, Framing framing) {
  Link link(open_device(port, O_RDWR, "dialout"), port.string());
  termios line{};
  const bool is_port = tcgetattr(link.descriptor_.number(), &line) == 0;
  cfmakeraw(&line);
  line.c_iflag &= ~tcflag_t{IXOFF};
  line.c_cflag &= ~tcflag_t{CSIZE | CSTOPB | PARODD | CRTSCTS};
  line.c_cflag |=
      CLOCAL | CREAD | (framing == Framing::seven_even_two ? CS7 | PARENB | CSTOPB : CS8);
  // A byte that fails its parity check then reads as zero, and not as another digit.
  line.c_iflag |= INPCK;
  cfsetspeed(&line, speed_of(baud));
  // glibc reports EINVAL where a virtual port, which has no wire, ignores the framing.
  if (!is_port || (tcsetattr(link.descriptor_.number(), TCSANOW, &line) != 0 && errno != EINVAL)) {
    throw DeviceError(port.string() + " is not a serial port. Give one such as /dev/ttyUSB0.");
  }
  return link;
}

Link Link::tcp(const std::string& host, int port, Seconds patience) {
  const std::string name = fmt::format("{} port {}", host, port);
  const addrinfo wanted{.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (const int error = getaddrinfo(host.c_str(), std::to_string(port).c_str(), &wanted, &found))
    throw DeviceError(fmt::format("cannot find {}: {}.", host, gai_strerror(error)));
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> addresses(found, freeaddrinfo);
  int cause = 0;
  for (const addrinfo* address = found; address != nullptr; address = address->ai_next) {
    Link link(Descriptor(socket(address->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)),
              name);
    link.is_socket_ = true;
    cause = connect_within(link.descriptor_, *address, patience);
    if (cause == 0) return link;
  }
  throw DeviceError(fmt::format("cannot connect to {}: {}.", name, std::strerror(cause)));
}

Link Link::program(std::vector<std::string> command) {
  Link link(Descriptor(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC)), command.front());
  std::array<char, 64> terminal{};
  if (unlockpt(link.descriptor_.number()) != 0 ||
      ptsname_r(link.descriptor_.number(), terminal.data(), terminal.size()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot open a terminal");
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  posix_spawn_file_actions_t streams;
  posix_spawn_file_actions_init(&streams);
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&streams, stream, terminal.data(), O_RDWR | O_NOCTTY, 0);
  pid_t child = 0;
  const int cause =
      posix_spawnp(&child, arguments.front(), &streams, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&streams);
  if (cause != 0)
    throw DeviceError(fmt::format("cannot run {}: {}.", command.front(), std::strerror(cause)));
  link.child_.reset(static_cast<void*>(nullptr), [child](void* /*none*/) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  });
  return link;
}

Link Link::reading(int descriptor) {
  Link link(Descriptor(fcntl(descriptor, F_DUPFD_CLOEXEC, 0)), "the pipe");
  link.takes_unended_line_ = true;
  return link;
}

bool Link::try_write(std::string_view bytes) const {
  const int number = descriptor_.number();
  return std::ssize(bytes) == (is_socket_ ? send(number, bytes.data(), bytes.size(), MSG_NOSIGNAL)
                                          : ::write(number, bytes.data(), bytes.size()));
}

void Link::write(std::string_view bytes) const {
  if (!try_write(bytes))
    throw DeviceError(fmt::format("cannot write to {}. Check the cable.", name_));
}

void Link::receive(Seconds patience) {
  if (closed_ || !ready(descriptor_, POLLIN, patience)) return;
  std::array<char, 4096> bytes{};
  const ssize_t count = read(descriptor_.number(), bytes.data(), bytes.size());
  if (count > 0) received_.append(bytes.data(), count);
  closed_ = count == 0 || (count < 0 && errno != EAGAIN && errno != EINTR) ||
            received_.size() > longest_line;
  if (closed_ && takes_unended_line_) received_ += '\n';
}

std::optional<std::string> Link::read_line(Seconds patience) {
  const Instant deadline = after(Clock::now(), patience);
  for (bool in_time = true;;) {
    if (const std::size_t end = received_.find_first_of("\r\n"); end != std::string::npos) {
      std::string line = trimmed(std::string_view(received_).substr(0, end));
      received_.erase(0, end + 1);
      if (!line.empty()) return line;
    } else if (closed_ || !in_time) {
      return std::nullopt;
    } else {
      receive(deadline - Clock::now());
      in_time = Clock::now() < deadline;
    }
  }
}

void Link::discard_input() {
  tcflush(descriptor_.number(), TCIFLUSH);
  received_.clear();
}

}  // namespace limen
