#include <iostream>

#include "app/commands/commands.h"
#include "app/commands/setup.h"
#include "app/devices/model_station.h"

namespace limen {

void simulate(const SimulateOptions& options) {
  const Rig rig = choose_rig(options, false);
  const Protocol protocol = parse_protocol(find_protocol(options.protocol), rig);
  const std::unique_ptr<ModelObserver> observer = model_observer_from(options, protocol);
  Terminal terminal(std::cin, std::cerr);
  Study study(protocol, rig, enrolment_from(options, FileKind::simulated, protocol), terminal);

  int sessions = 0;
  for (int number = 1; number <= std::ssize(protocol.sessions) && sessions != options.sessions;
       ++number) {
    if (!study.schedule().next_place(number)) continue;
    ++sessions;
    for (const Block& block : protocol.session(number).blocks) observer->require_able(*block.task);
  }
  terminal.tell("Model: " + observer->description() +
                "\nSeed: " + std::to_string(study.seed().number));
  // The first call refuses an observer who has nothing left to do.
  do {
    study.run_next_session(
        [&] { return std::make_unique<ModelStation>(rig, *observer, study.seed()); });
  } while (--sessions > 0 && study.schedule().next_session() && !study.level().ineligible());
  print_progress(study, protocol, options.json);
}

}  // namespace limen
