// The frame loop's own work, and limen's memory, with gaze at 1,000 Hz and both kinds of marker.

#include <fmt/core.h>
#include <termios.h>

#include <algorithm>
#include <fstream>
#include <iostream>
#include <sstream>
#include <utility>

#include "app/devices/equipped_station.h"
#include "app/devices/window_station.h"
#include "tests/support/lab.h"
#include "tests/support/network_devices.h"
#include "tests/support/process.h"
#include "tests/support/serial_devices.h"

namespace limen::test {
namespace {

using Open = std::function<std::unique_ptr<Station>()>;

double thread_microseconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return 1e6 * static_cast<double>(time.tv_sec) + 1e-3 * static_cast<double>(time.tv_nsec);
}

double resident_megabytes() {
  double pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * getpagesize() / 1e6;
}

/// Times all that happens between one flip and the drawing of the next frame, and answers trials.
class TimedWindow : public WindowStation {
 public:
  TimedWindow(const Rig& rig, std::vector<double>& work)
      : WindowStation(rig, Window::Mode::preview, "PILOT"), work_(work) {}

  void prepare(const Trial& trial) override {
    WindowStation::prepare(trial);
    flipped_.reset();
    press_.reset();
    Frames lead{40};
    for (const Epoch& epoch : trial.epochs) lead = lead + epoch.frames.value_or(Frames{});
    if (!trial.answers.empty())
      press_ = {.time = after(Clock::now(), seconds_from(lead, trial.refresh)),
                .key = trial.answers[0].key};
  }

  Instant show(const Scene& scene, Moment moment) override {
    if (flipped_) work_.push_back(thread_microseconds() - *flipped_);
    const Instant flip = WindowStation::show(scene, moment);
    flipped_ = thread_microseconds();
    return flip;
  }

  std::optional<InputEvent> poll() override {
    return press_ && press_->time < Clock::now() ? std::exchange(press_, std::nullopt)
                                                 : WindowStation::poll();
  }

 private:
  std::vector<double>& work_;
  std::optional<double> flipped_;
  std::optional<InputEvent> press_;
};

void run_sessions(const Rig& rig, const std::string& name, int sessions, const Open& open_display) {
  const Folder folder;
  const Protocol protocol = parse_protocol(find_protocol(name), rig);
  std::ostringstream unread;
  Terminal terminal(std::cin, unread);
  Study study(protocol, rig, {"B", FileKind::pilot, folder.path(), 1}, terminal);
  for (int session = 0; session < sessions; ++session)
    study.run_next_session([&] { return std::make_unique<EquippedStation>(rig, open_display); });
  fmt::print("  {} attempts and {} gaze samples in a file of {:.1f} MB\n",
             cell(study.path(), "SELECT count(*) FROM attempts"),
             cell(study.path(), "SELECT count(*) FROM gaze"),
             static_cast<double>(file_size(study.path())) / 1e6);
}

void time_frames(Rig rig, const char* name, const GazePlan& gaze) {
  fmt::print("The demo in real time, with gaze from {}\n", name);
  rig.equipment.gaze = gaze;
  std::vector<double> work;
  work.reserve(100'000);
  run_sessions(rig, "demo", 1, [&] { return std::make_unique<TimedWindow>(rig, work); });
  std::ranges::sort(work);
  fmt::print("  {} frames: median {:.0f} us, 99.9th percentile {:.0f} us, greatest {:.0f} us\n",
             work.size(), work[work.size() / 2], work[work.size() * 999 / 1000], work.back());
}

void watch_memory(const Rig& rig) {
  fmt::print("The attention study in virtual time\n");
  std::size_t frames = 0;
  constexpr std::size_t ten_minutes = 60'000;
  run_sessions(rig, "gabor-attention", 2, [&] {
    auto station = std::make_unique<FakeStation>([&](FakeStation& self, const Trial& trial) {
      const std::size_t before = std::exchange(frames, frames + self.shown.size());
      if (before / ten_minutes != frames / ten_minutes)
        fmt::print("  {:.1f} MB after {} minutes\n", resident_megabytes(),
                   frames / ten_minutes * 10);
      self.shown.clear();
      self.markers.clear();
      attentive(self, trial);
    });
    station->tracked = true;
    return station;
  });
}

void run() {
  const VirtualScreen screen;
  setenv("DISPLAY", screen.display().c_str(), 1);
  if (!isolate_network() || liblsl_path().empty())
    throw std::runtime_error("this needs network namespaces and liblsl");
  const SerialDevice box(B115200);
  Rig rig = reference_rig();
  rig.equipment = {
      .lsl_markers = "limen",
      .serial_markers =
          {{box.port(),
            115200,
            {{"fixation", 1}, {"cue", 2}, {"stimulus", 3}, {"response", 4}, {"end", 5}}}},
      .liblsl = liblsl_path()};
  watch_memory(rig);
  const FakeGazepoint gazepoint(1000);
  time_frames(rig, "Gazepoint", GazepointGaze{.port = gazepoint.port()});
  const FakeLslTracker stream(
      "gaze", {{"x", "ScreenX", "both", "pixels"}, {"y", "ScreenY", "both", "pixels"}}, {640, 480},
      1000);
  time_frames(rig, "LSL", LslGaze{});
}

}  // namespace
}  // namespace limen::test

int main() try { limen::test::run(); } catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
