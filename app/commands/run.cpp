#include <iostream>

#include "app/commands/commands.h"
#include "app/commands/setup.h"
#include "app/devices/equipped_station.h"
#include "app/devices/link.h"
#include "app/devices/window_station.h"
#include "app/feed/feed.h"

namespace limen {
namespace {

std::unique_ptr<Station> open_window(const Rig& rig, bool pilot, bool has_tones,
                                     Experimenter& experimenter) {
  if (!pilot) {
    return std::make_unique<WindowStation>(rig, Window::Mode::exact, "",
                                           has_tones ? std::make_unique<Speaker>() : nullptr);
  }
  const auto warn = [&](const std::string& warning) { experimenter.tell(warning); };
  return std::make_unique<WindowStation>(rig, Window::Mode::preview, "PILOT",
                                         has_tones ? speaker_if_any(warn) : nullptr);
}

}  // namespace

void run(const RunOptions& options) {
  Rig rig = choose_rig(options, !options.pilot);
  if (options.no_devices) rig.equipment = {};
  if (options.mouse_gaze) rig.equipment.gaze = MouseGaze{};
  if (!options.pilot && rig.equipment.gaze &&
      std::holds_alternative<MouseGaze>(*rig.equipment.gaze)) {
    throw InputError({rig.source.name}, "the mouse stands in for an eye tracker only in pilots",
                     "Remove 'gaze', or use --pilot");
  }
  const Protocol protocol = parse_protocol(find_protocol(options.protocol), rig);
  Terminal terminal(std::cin, std::cerr, options.answers);
  // Before any thread starts.
  prepare_for_windows(rig.monitor);
  const std::unique_ptr<Feed> feed =
      options.feed
          ? std::make_unique<Feed>(STDIN_FILENO, STDOUT_FILENO,
                                   std::filesystem::absolute(options.protocol).parent_path())
          : nullptr;
  Experimenter& experimenter = feed ? static_cast<Experimenter&>(*feed) : terminal;
  Study study(protocol, rig,
              enrolment_from(options, options.pilot ? FileKind::pilot : FileKind::real, protocol),
              experimenter);
  const auto open_display = [&] {
    return open_window(rig, options.pilot, protocol.paradigm->has_tones(), experimenter);
  };
  try {
    study.run_next_session(
        [&] {
          std::unique_ptr<Station> station = std::make_unique<EquippedStation>(rig, open_display);
          return feed ? feed->watch(std::move(station)) : std::move(station);
        },
        feed.get());
  } catch (const DeviceError& error) {
    if (!options.pilot) throw;
    throw DeviceError(std::string(error.what()) + " A pilot can do without, with --no-devices.");
  }
  if (!feed) print_progress(study, protocol, options.json);
}

}  // namespace limen
