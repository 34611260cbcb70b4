#include "tests/support/lab.h"

#include <sstream>

namespace limen::test {

std::string cell(const std::filesystem::path& file, const std::string& sql) {
  return text_of(Database(file, Database::Access::read).value(sql));
}

int stored(const std::filesystem::path& file, const std::string& sql) {
  if (!exists(file) || !ObserverFile(file).identity()) return 0;
  return int_of(Database(file, Database::Access::read).value(sql));
}

int Lab::run(const std::string& typed) {
  std::istringstream in(typed);
  std::ostringstream out;
  Terminal experimenter(in, out, options);
  const Protocol parsed = protocol_from(protocol, rig);
  try {
    const int session = Study(parsed, rig, enrolment, experimenter).run_next_session([&] {
      auto station = std::make_unique<FakeStation>(observer);
      station->tracked = tracked;
      return station;
    });
    terminal = out.str();
    return session;
  } catch (...) {
    terminal = out.str();
    throw;
  }
}

std::filesystem::path Lab::file() const {
  return observer_path(enrolment.data, protocol_from(protocol, rig).name, enrolment.observer,
                       enrolment.kind);
}

}  // namespace limen::test
