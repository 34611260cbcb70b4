#include "tests/support/network_devices.h"

#include <fmt/core.h>
#include <net/if.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sched.h>
#include <sys/ioctl.h>

#include <array>
#include <fstream>
#include <set>

#include "tests/support/files.h"

namespace limen::test {
namespace {

bool unshare_as_user() {
  const uid_t user = geteuid();
  const gid_t group = getegid();
  if (unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return false;
  std::ofstream("/proc/self/setgroups") << "deny";
  std::ofstream("/proc/self/uid_map") << fmt::format("{0} {0} 1", user);
  std::ofstream("/proc/self/gid_map") << fmt::format("{0} {0} 1", group);
  return true;
}

bool readable(const Descriptor& socket, int milliseconds) {
  pollfd watched{socket.number(), POLLIN};
  return poll(&watched, 1, milliseconds) > 0;
}

std::string reply_to(const std::string& command, bool willing, std::set<std::string>& enabled) {
  const std::string id = command.substr(9, command.find('"', 9) - 9);
  const bool good = command == "<SET ID=\"" + id + "\" STATE=\"1\" />\r\n" && willing;
  if (good) enabled.insert(id);
  return fmt::format("<{} ID=\"{}\" STATE=\"1\" />\r\n", good ? "ACK" : "NACK", id);
}

}  // namespace

bool isolate_network() {
  if (unshare(CLONE_NEWNET) != 0 && !unshare_as_user()) return false;
  setenv("LSLAPICFG", source_file("tests/support/lsl_api.cfg").c_str(), 1);
  ifreq loopback{};
  std::string_view("lo").copy(loopback.ifr_name, 2);
  loopback.ifr_flags = IFF_UP;
  return ioctl(Descriptor(socket(AF_INET, SOCK_DGRAM, 0)).number(), SIOCSIFFLAGS, &loopback) == 0;
}

std::string liblsl_path() {
  const std::filesystem::path path = source_file("build/liblsl/lib/liblsl.so");
  return exists(path) ? path.string() : "";
}

FakeGazepoint::FakeGazepoint(int hertz)
    : listener_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  auto* generic = reinterpret_cast<sockaddr*>(&address);
  if (bind(listener_.number(), generic, size) != 0 || listen(listener_.number(), 1) != 0)
    throw std::runtime_error("cannot listen on loopback");
  getsockname(listener_.number(), generic, &size);
  port_ = ntohs(address.sin_port);
  server_ = std::jthread([this, hertz](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      if (readable(listener_, 20))
        serve(Descriptor(accept4(listener_.number(), nullptr, nullptr, SOCK_CLOEXEC)), hertz, stop);
    }
  });
}

void FakeGazepoint::serve(const Descriptor& client, int hertz, const std::stop_token& stop) {
  const int on = 1;
  setsockopt(client.number(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  std::set<std::string> enabled;
  double time = 0;
  for (Instant due = Clock::now(); !stop.stop_requested() && mood != Mood::hanging_up;) {
    std::this_thread::sleep_until(due = std::max(Clock::now(), after(due, Seconds{1.0 / hertz})));
    std::string out;
    if (std::array<char, 256> bytes{}; readable(client, 0)) {
      if (recv(client.number(), bytes.data(), bytes.size() - 1, 0) <= 0) return;
      out = reply_to(bytes.data(), mood != Mood::refusing, enabled);
    }
    if (mood != Mood::frozen_clock) time = Seconds(Clock::now() - started.load()).count();
    if (enabled.contains("ENABLE_SEND_DATA") && mood != Mood::stalled) {
      out += "<CAL ID=\"CALIB_START_PT\" PT=\"1\" />\r\n<REC";
      if (enabled.contains("ENABLE_SEND_TIME")) out += fmt::format(" TIME=\"{:.5f}\"", time);
      // An invalid record keeps the last position.
      if (enabled.contains("ENABLE_SEND_POG_BEST"))
        out += fmt::format(R"( BPOGX="{:.5f}" BPOGY="{:.5f}" BPOGV="{:d}")", x.load(), y.load(),
                           sees_eye.load());
      out += " />\r\n";
    }
    // TCP may cut a message anywhere.
    for (const std::string& part :
         {out.substr(0, out.size() * 3 / 4), out.substr(out.size() * 3 / 4)})
      send(client.number(), part.data(), part.size(), MSG_NOSIGNAL);
  }
}

FakeLslTracker::FakeLslTracker(const std::string& name, const std::vector<Channel>& channels,
                               std::vector<double> values, int hertz)
    : values_(std::move(values)) {
  const Liblsl::Handle stream = lsl_.describe_stream(
      name, "Gaze", static_cast<std::int32_t>(values_.size()), hertz, Liblsl::doubles);
  void* list = lsl_.call<void*>("lsl_append_child", lsl_.call<void*>("lsl_get_desc", stream.get()),
                                "channels");
  for (const Channel& channel : channels) {
    void* entry = lsl_.call<void*>("lsl_append_child", list, "channel");
    for (const auto& [key, value] : {std::pair{"label", channel.label},
                                     {"type", channel.type},
                                     {"eye", channel.eye},
                                     {"unit", channel.unit}})
      lsl_.call<void*>("lsl_append_child_value", entry, key, value);
  }
  outlet_ = lsl_.open_outlet(stream);
  sender_ = std::jthread([this, hertz](const std::stop_token& stop) {
    for (Instant due = Clock::now(); !stop.stop_requested();) {
      std::this_thread::sleep_until(due = after(due, Seconds{1.0 / hertz}));
      const std::scoped_lock lock(guard_);
      lsl_.call<std::int32_t>("lsl_push_sample_dt", outlet_.get(), values_.data(),
                              lsl_.call<double>("lsl_local_clock") + clock_error.load().count());
    }
  });
}

void FakeLslTracker::set(std::vector<double> values) {
  const std::scoped_lock lock(guard_);
  values_ = std::move(values);
}

LslRecorder::LslRecorder() {
  void* found = nullptr;
  lsl_.call<std::int32_t>("lsl_resolve_byprop", &found, 1U, "type", "Markers", 1, 30.0);
  inlet_ = lsl_.own(lsl_.call<void*>("lsl_create_inlet",
                                     lsl_.own(found, "lsl_destroy_streaminfo").get(), 360, 0, 1),
                    "lsl_destroy_inlet");
  std::int32_t error = 0;
  lsl_.call("lsl_open_stream", inlet_.get(), 30.0, &error);
}

std::optional<std::pair<std::string, double>> LslRecorder::next() {
  char* text = nullptr;
  std::int32_t error = 0;
  const auto stamp = lsl_.call<double>("lsl_pull_sample_str", inlet_.get(), &text, 1, 1.0, &error);
  const Liblsl::Handle owned = text != nullptr ? lsl_.own(text, "lsl_destroy_string") : nullptr;
  if (stamp == 0) return std::nullopt;
  return std::pair{std::string(text), stamp};
}

}  // namespace limen::test
