#include <iostream>

#include "app/commands/commands.h"
#include "app/commands/setup.h"
#include "app/devices/window_station.h"

namespace limen {

void run(const RunOptions& options) {
  const Rig rig = choose_rig(options, !options.pilot);
  const Protocol protocol = parse_protocol(find_protocol(options.protocol), rig);
  Terminal terminal(std::cin, std::cerr, options.answers);
  Study study(protocol, rig,
              enrolment_from(options, options.pilot ? FileKind::pilot : FileKind::real, protocol),
              terminal);
  study.run_next_session([&] {
    return options.pilot ? std::make_unique<WindowStation>(rig, Window::Mode::preview, "PILOT")
                         : std::make_unique<WindowStation>(rig, Window::Mode::exact, "");
  });
  print_progress(study, protocol, options.json);
}

}  // namespace limen
