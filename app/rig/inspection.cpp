#include "app/rig/inspection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/statistics/mean.h"
#include "app/devices/equipped_station.h"
#include "app/devices/link.h"
#include "app/devices/window_station.h"
#include "app/session/fixation.h"
#include "stimuli/render/renderer.h"

namespace limen {
namespace {

constexpr int frames_per_load = 300;

class GazeTally : public GazeWatch {
 public:
  std::optional<Status> after_frame(const Outcome& so_far, Instant flip) override {
    if (so_far.flips.size() == 1) taken_ = 0;
    for (; taken_ < so_far.gaze.size(); ++taken_) {
      ++samples_;
      seen_ += so_far.gaze[taken_].point ? 1 : 0;
      if (taken_ == 0) continue;
      const Seconds gap = so_far.gaze[taken_].time - so_far.gaze[taken_ - 1].time;
      intervals_.add(gap.count());
      found_.gap = std::max(found_.gap, gap);
    }
    found_.delay = std::max<Seconds>(
        found_.delay,
        flip - (so_far.gaze.empty() ? so_far.flips.front() : so_far.gaze.back().time));
    return std::nullopt;
  }

  [[nodiscard]] Inspection::Gaze found() const {
    return {{1 / intervals_.value().value_or(HUGE_VAL)},
            seen_ / std::max(1.0, samples_),
            found_.gap,
            found_.delay};
  }

 private:
  Inspection::Gaze found_;
  Mean intervals_;
  std::size_t taken_ = 0;
  double samples_ = 0, seen_ = 0;
};

/// Whether each gray code, as a background and from a shader, reaches the frame buffer unchanged,
/// and dither is right on average.
bool reads_back(const Geometry& geometry, int bits) {
  const GammaCurve levels = GammaCurve::of_levels(bits);
  Renderer renderer(geometry, levels);
  const Offset half = half_size(geometry);
  Patch patch{.width = half.x, .height = 2 * half.y};
  for (int code = 0; code <= levels.top_code(); ++code) {
    const int opposite = levels.top_code() - code;
    patch.luminance = levels.table()[opposite];
    renderer.draw({levels.table()[code], {patch}}, {});
    const std::vector<int> row = renderer.read_codes(geometry.rows / 2);
    if (row.front() != code || row[row.size() / 2] != opposite ||
        std::ranges::count(row, code) + std::ranges::count(row, opposite) != std::ssize(row))
      return false;
  }
  constexpr double between = 100.25;
  constexpr int rows = 64;
  renderer.draw({{}, {Patch{{}, 2 * half.x, 2 * half.y, between * levels.table()[1], true}}}, {});
  double sum = 0;
  for (int row = 0; row < rows; ++row) {
    const std::vector<int> codes = renderer.read_codes(row);
    sum += std::accumulate(codes.begin(), codes.end(), 0.0);
  }
  return std::abs(sum / (rows * geometry.columns) - between) < 0.03;
}

Inspection::Flashes flash_patch(Station& station, const Rig& rig, Hertz refresh,
                                Luminance background) {
  // Twice a second is below the rates that provoke seizures.
  const auto frames = [&](double seconds) {
    return Frames{static_cast<int>(std::lround(seconds * refresh.value))};
  };
  Photodiode photodiode =
      rig.equipment.photodiode.value_or(read_photodiode(nullptr, rig.geometry, rig.gamma));
  photodiode.dark.luminance = rig.gamma.black();
  photodiode.white = rig.gamma.white();
  photodiode.epochs = {"stimulus"};
  const Offset half = half_size(rig.geometry);
  const Scene scene{
      background,
      {Text{
          .words = fmt::format(
              "The patch in the corner is white for {} frames, and black for {}.\n\nEscape stops.",
              frames(0.1).value, frames(0.4).value),
          .size = 0.05 * half.y,
          .wrap = 1.6 * half.x}}};
  Trial trial{.block_name = "photodiode", .afterwards = scene, .refresh = refresh};
  // One trial holds them all, so that nothing comes between two flashes.
  constexpr int most_flashes = 240;
  for (int flash = 0; flash < most_flashes; ++flash) {
    trial.epochs.push_back({"dark", frames(0.4), scene});
    trial.epochs.push_back({"stimulus", frames(0.1), scene});
  }
  const Outcome outcome =
      TrialLoop(station, TrialLoop::Focus::ignored).present(photodiode.added_to(trial));
  Inspection::Flashes flashes{.late = outcome.dropped.value};
  const auto onset = [&](std::size_t epoch) { return outcome.flips[outcome.onsets[epoch]]; };
  for (std::size_t epoch = 1; epoch + 1 < outcome.onsets.size(); epoch += 2) {
    ++flashes.count;
    flashes.lit += (onset(epoch + 1) - onset(epoch) - flashes.lit) / flashes.count;
    flashes.period += (onset(epoch + 1) - onset(epoch - 1) - flashes.period) / flashes.count;
  }
  return flashes;
}

void suggest_mode(Inspection& found, const Rig& rig) {
  const auto fits = [&](const Monitor::Mode& mode) {
    return mode.columns == rig.geometry.columns && mode.rows == rig.geometry.rows &&
           std::abs(mode.refresh.value / nominal(rig.refresh).value - 1) <= refresh_tolerance;
  };
  if (!found.monitor || found.monitor->mode.refresh.value == 0 || fits(found.monitor->mode)) return;
  const auto mode = std::ranges::find_if(found.monitor->modes, fits);
  found.problems.push_back(mode != found.monitor->modes.end()
                               ? fmt::format("the monitor is not in the rig's mode. Run: xrandr "
                                             "--output {} --mode {}x{} --rate {:.2f}",
                                             found.monitor->name, mode->columns, mode->rows,
                                             mode->refresh.value)
                               : "the monitor has no mode with the rig's resolution and refresh "
                                 "rate. Describe it with 'limen rig new'.");
}

}  // namespace

Inspection inspect_timing(Station& station, const Rig& rig, const std::vector<Load>& loads) {
  Inspection found{.station = station.description(),
                   .refresh = measure_refresh(station, rig, loads.front().scene.background)};
  if (const auto problem = found.refresh.problem(rig)) found.problems.push_back(*problem);
  TrialLoop loop(station, TrialLoop::Focus::ignored);
  GazeTally gaze;
  for (const auto& [name, scene] : loads) {
    const Outcome outcome = loop.present({.epochs = {{name, Frames{frames_per_load}, scene}},
                                          .afterwards = scene,
                                          .refresh = found.refresh.rate},
                                         &gaze);
    if (outcome.interruption)
      throw std::runtime_error("stopped while the display was being timed.");
    found.loads.push_back(
        {name, frames_per_load,
         found.refresh.locked() ? std::optional(outcome.dropped.value) : std::nullopt});
    if (found.loads.back().missed > 0) {
      found.problems.push_back(
          fmt::format("the display missed {} in {} frames of '{}'. Close other programs, allow "
                      "real-time priority, and turn off the graphics card's power saving.",
                      counted(outcome.dropped.value, "flip"), frames_per_load, name));
    }
  }
  if (found.station.tracker) {
    found.gaze = gaze.found();
    if (found.gaze->gap > longest_gap || found.gaze->delay > longest_silence) {
      found.problems.push_back(fmt::format(
          "gaze samples came up to {:.0f} ms apart and {:.0f} ms late, where a run allows {:.0f} "
          "and {:.0f}. Check the tracker's rate, its program and the network.",
          1000 * found.gaze->gap.count(), 1000 * found.gaze->delay.count(),
          1000 * longest_gap.count(), 1000 * longest_silence.count()));
    }
  }
  if (const auto fault = station.fault()) found.problems.push_back(*fault);
  return found;
}

Inspection inspect(Rig rig, bool flash) {
  const Luminance white = reference_rig().gamma.white();
  rig.gamma = GammaCurve::power_law(2.2, {}, white, rig.gamma.bits());
  const std::vector<Load> loads = standard_loads();
  const auto open_window = [&] {
    return std::make_unique<WindowStation>(rig, Window::Mode::inspect, "");
  };
  Inspection found;
  {
    std::unique_ptr<Station> station;
    std::optional<std::string> device_problem;
    try {
      station = std::make_unique<EquippedStation>(rig, open_window);
    } catch (const DeviceError& error) {
      device_problem = error.what();
      station = open_window();
    }
    found = inspect_timing(*station, rig, loads);
    if (device_problem) found.problems.push_back(*device_problem);
    if (flash && !found.refresh.locked())
      found.problems.emplace_back(
          "the photodiode patch was not flashed, since its frames would have no length. Mend the "
          "refresh first.");
    if (flash && found.refresh.locked())
      found.flashes = flash_patch(*station, rig, found.refresh.rate, 0.5 * white);
  }
  Window window(rig, Window::Mode::inspect);
  const std::vector<std::string> problems = window.problems(rig);
  found.problems.insert(found.problems.begin(), problems.begin(), problems.end());
  found.monitor = window.monitor();
  found.bits = Window::bits();
  suggest_mode(found, rig);
  if (found.monitor && !found.monitor->owns_screen) {
    found.problems.emplace_back(
        "the monitor is rotated, or shares its X screen with another, so frames are copied and may "
        "tear. Give it an X screen of its own, or turn the other off.");
  }
  window.swap_at_once();
  for (std::size_t index = 0; index < loads.size(); ++index)
    found.loads[index].cost = frame_cost(window, rig.gamma, loads[index].scene, frames_per_load);
  found.reads_back = reads_back(window.geometry(), std::min(found.bits, rig.gamma.bits()));
  if (!found.reads_back) {
    found.problems.emplace_back(
        "pixels do not read back as they were drawn. Turn off the graphics driver's forced "
        "antialiasing, dithering and sharpening.");
  }
  return found;
}

}  // namespace limen
