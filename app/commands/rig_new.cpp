#include <fmt/format.h>

#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/devices/window_station.h"
#include "app/rig/rig_file.h"
#include "app/rig/ruler.h"
#include "app/store/paths.h"
#include "app/study/experimenter.h"
#include "paradigms/input/quantities.h"

namespace limen {
namespace {

/// Asks again after a bad answer at the terminal. A bare number is in `unit`.
template <class Read>
auto ask_for(Terminal& terminal, const Question& question, const std::string& unit, Read read) {
  while (true) {
    std::string answer = terminal.ask(question);
    std::ranges::replace(answer, ',', '.');
    try {
      return read(Setting::of_option(
          question.option,
          number_from(answer) ? trimmed(fmt::format("{} {}", answer, unit)) : answer));
    } catch (const InputError& error) {
      if (terminal.is_given(question.option)) throw;
      terminal.tell(error.what());
    }
  }
}

std::string text_of(const Monitor::Mode& mode) {
  return fmt::format("{} x {}", mode.columns, mode.rows) +
         (mode.refresh.value > 0 ? fmt::format(" at {:.3f} Hz", mode.refresh.value) : "");
}

void list(const std::vector<Monitor>& monitors, Terminal& terminal) {
  for (std::size_t index = 0; index < monitors.size(); ++index) {
    const Monitor& monitor = monitors[index];
    terminal.tell(fmt::format("Monitor {} is {}: {}, {} bits.", index + 1, monitor.name,
                              text_of(monitor.mode), monitor.bits));
    std::map<std::pair<int, int>, std::vector<std::string>, std::greater<>> rates;
    for (const Monitor::Mode& mode : monitor.modes)
      rates[{mode.columns, mode.rows}].push_back(fixed(mode.refresh.value, 2));
    if (monitor.modes.size() < 2) continue;
    for (const auto& [size, hertz] : rates)
      terminal.tell(
          fmt::format("  {:>4}x{:<4}  {} Hz", size.first, size.second, fmt::join(hertz, ", ")));
    terminal.tell(
        fmt::format("  For another of these, first run: xrandr --output {} --mode SIZE --rate HZ",
                    monitor.name));
  }
}

struct Description {
  int monitor = 1, bits = 8;
  Geometry geometry;
  Hertz refresh;

  [[nodiscard]] Centimetres square_height() const {
    return (1.0 * geometry.rows / geometry.columns) * geometry.width;
  }

  [[nodiscard]] std::string text() const {
    // A ruler cannot tell a smaller difference.
    const bool square = std::abs(geometry.height.value / square_height().value - 1) < 0.005;
    return fmt::format(
        "# Made by 'limen rig new'. docs/rigs.md lists all that a rig can hold.\n"
        "monitor: {}\nresolution: [{}, {}]\nrefresh: {:.6g} Hz\nbits: {}\nwidth: {:.4g} "
        "cm\n{}distance: {:.4g} cm\n\n"
        "gamma:\n  source: assumed  # until 'limen rig calibrate'\n  exponent: 2.2\n  black: 0 "
        "cd/m2\n  white: 120 cd/m2\n",
        monitor, geometry.columns, geometry.rows, refresh.value, bits, geometry.width.value,
        square ? "" : fmt::format("height: {:.4g} cm\n", geometry.height.value),
        geometry.distance.value);
  }
};

Description describe(const std::vector<Monitor>& monitors, Terminal& terminal) {
  Description rig;
  if (monitors.size() > 1 || terminal.is_given("--monitor")) {
    rig.monitor = ask_for(terminal, {"--monitor", "Which monitor does the observer see?"}, "",
                          [&](const Setting& answer) {
                            return answer.integer(1, static_cast<int>(monitors.size()));
                          });
  }
  const Monitor& monitor = monitors[rig.monitor - 1];
  rig.bits = monitor.bits;
  rig.refresh =
      monitor.mode.refresh.value > 0 && !terminal.is_given("--refresh")
          ? monitor.mode.refresh
          : ask_for(terminal,
                    {"--refresh", "The display does not give its refresh rate. What is it, in Hz?"},
                    "Hz", read_refresh);
  const std::string claim =
      monitor.width.value > 0 ? fmt::format(" (The monitor says {:g}.)", monitor.width.value) : "";
  Geometry& geometry = rig.geometry;
  geometry.columns = monitor.mode.columns;
  geometry.rows = monitor.mode.rows;
  geometry.width = ask_for(terminal, {"--width", "How wide is the picture, in cm?" + claim}, "cm",
                           read_rig_length);
  geometry.height = terminal.is_given("--height")
                        ? ask_for(terminal, {"--height"}, "cm", read_rig_length)
                        : rig.square_height();
  geometry.distance = ask_for(
      terminal, {"--distance", "How far is it from the eye to the middle of the screen, in cm?"},
      "cm", read_rig_length);
  return rig;
}

void confirm_size(Description& description, const std::filesystem::path& path, Terminal& terminal) {
  while (true) {
    const Rig rig = parse_rig({path.string(), description.text()}, {});
    const Ruler ruler(rig.geometry);
    terminal.tell("Check the lines on the screen with a ruler.");
    if (WindowStation station(rig, Window::Mode::inspect, ""); ruler.confirmed_at(station, rig))
      return;
    const auto stretch = [&](const char* line, Centimetres claimed) {
      return ask_for(terminal, {"--yes", fmt::format("How long was the {} line, in cm?", line)},
                     "cm", [&](const Setting& answer) {
                       const double length = read_length(answer).value;
                       require_between(answer, length, claimed.value / 2, claimed.value * 2, "cm");
                       return length / claimed.value;
                     });
    };
    description.geometry.width = stretch("level", ruler.across) * rig.geometry.width;
    description.geometry.height = stretch("upright", ruler.upright) * rig.geometry.height;
  }
}

}  // namespace

void rig_new(const RigNewOptions& options) {
  const std::filesystem::path path =
      options.rig ? std::filesystem::path(*options.rig) : saved_rig_path();
  if (exists(path) && !options.force) {
    throw InputError({path.string()}, "there is a rig here already",
                     "Edit it, give another --rig, or replace it and its calibration with --force");
  }
  const std::vector<Monitor> monitors = find_monitors();
  if (monitors.empty())
    throw std::runtime_error(
        "there is no display to describe. Run this from the rig's own Xorg desktop.");
  Terminal terminal(std::cin, std::cerr, options.answers);
  list(monitors, terminal);
  Description description = describe(monitors, terminal);
  if (!terminal.is_given("--yes")) confirm_size(description, path, terminal);
  const Rig rig = parse_rig({path.string(), description.text()}, {});
  const auto earlier = save_rig(path, rig.source.text);
  const double scale = pixels_per_degree(rig.geometry).x;
  if (options.json) {
    Json json = json_from(rig.geometry);
    json.update({{"rig", path.string()},
                 {"monitor", rig.monitor},
                 {"refresh_hz", rig.refresh.value},
                 {"bits", rig.gamma.bits()},
                 {"pixels_per_degree", scale}});
    return print_json(json);
  }
  fmt::print(
      "Saved {}, with {:.1f} pixels a degree.{}\nNext, run 'limen rig calibrate' and 'limen rig "
      "test'.\n",
      path.string(), scale, earlier ? " The earlier rig is in " + earlier->string() + '.' : "");
}

}  // namespace limen
