#include <iostream>

#include "app/commands/commands.h"
#include "app/commands/setup.h"
#include "app/devices/model_station.h"

namespace limen {
namespace {

std::unique_ptr<ModelObserver> read_model(const SimulateOptions& options,
                                          const Protocol& protocol) {
  const Setting model = Setting::of_option("--model", options.model);
  if (!options.parameters) return protocol.paradigm->model_observer(model, nullptr);
  const std::string& given = *options.parameters;
  std::error_code not_a_path;
  const bool inline_text =
      given.find_first_of("{:") != std::string::npos && !std::filesystem::exists(given, not_a_path);
  const Setting parameters =
      Setting::parse(inline_text ? Source{"--params", given} : read_yaml_source(given));
  return protocol.paradigm->model_observer(model, &parameters);
}

}  // namespace

void simulate(const SimulateOptions& options) {
  const Rig rig = choose_rig(options, false);
  const Protocol protocol = parse_protocol(find_protocol(options.protocol), rig);
  const std::unique_ptr<ModelObserver> observer = read_model(options, protocol);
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
  } while (--sessions > 0 && !study.level().ineligible());
  print_progress(study, protocol, options.json);
}

}  // namespace limen
