#pragma once

// Stand-ins for devices on the network. Call `isolate_network` first.

#include <atomic>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "app/devices/descriptor.h"
#include "app/devices/gaze/source.h"
#include "app/devices/liblsl.h"

namespace limen::test {

/// Moves this thread, and all that it starts from now on, to a network of its own that has only
/// loopback. Start any X server before. False where the system does not allow it.
bool isolate_network();
/// Empty where scripts/test could not install it.
std::string liblsl_path();

class FakeGazepoint {
 public:
  enum class Mood { sending, stalled, frozen_clock, hanging_up, refusing };

  explicit FakeGazepoint(int hertz = 150);
  [[nodiscard]] int port() const { return port_; }

  std::atomic<Mood> mood = Mood::sending;
  /// As shares of the screen from its top left.
  std::atomic<double> x = 0.5, y = 0.5;
  std::atomic<bool> sees_eye = true;
  /// When its own clock read zero, which a calibration moves.
  std::atomic<Instant> started = Clock::now() - std::chrono::seconds{700};

 private:
  void serve(const Descriptor& client, int hertz, const std::stop_token& stop);

  Descriptor listener_;
  int port_ = 0;
  std::jthread server_;
};

/// An outlet of the real liblsl, of type Gaze.
class FakeLslTracker {
 public:
  struct Channel {
    const char *label, *type, *eye, *unit;
  };

  FakeLslTracker(const std::string& name, const std::vector<Channel>& channels,
                 std::vector<double> values, int hertz = 500);
  void set(std::vector<double> values);

  std::atomic<Seconds> clock_error{};

 private:
  Liblsl lsl_{liblsl_path()};
  Liblsl::Handle outlet_;
  std::mutex guard_;
  std::vector<double> values_;
  std::jthread sender_;
};

/// An inlet of the real liblsl, for the one stream of type Markers.
class LslRecorder {
 public:
  LslRecorder();
  /// With its stamp. None if none comes in a second.
  std::optional<std::pair<std::string, double>> next();

 private:
  Liblsl lsl_{liblsl_path()};
  Liblsl::Handle inlet_;
};

}  // namespace limen::test

#define ISOLATE_NETWORK_OR_SKIP() \
  if (!limen::test::isolate_network()) GTEST_SKIP() << "network namespaces are not allowed here"
#define SKIP_WITHOUT_LIBLSL()             \
  if (limen::test::liblsl_path().empty()) \
  GTEST_SKIP() << "liblsl is absent: installing it takes micromamba"
