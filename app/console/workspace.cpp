#include "app/console/workspace.h"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "app/store/write_file.h"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// One a line, with the last chosen at the top.
fs::path recent_list() { return saved_rig_path().parent_path() / "recent-protocols.txt"; }

std::vector<std::string> recent_protocols() {
  std::vector<std::string> recent;
  std::ifstream list(recent_list());
  for (std::string line; std::getline(list, line);) recent.push_back(line);
  return recent;
}

/// Gives the message of what it throws, or else nothing.
std::string attempt(const std::function<void()>& work) {
  try {
    work();
    return "";
  } catch (const std::exception& error) {
    return error.what();
  }
}

}  // namespace

Workspace::Workspace(fs::path data_folder, std::optional<std::string> rig_file)
    : data(std::move(data_folder)),
      protocols(shipped_protocols()),
      chosen("demo"),
      rig_file_(std::move(rig_file)) {
  const std::vector<std::string> recent = recent_protocols();
  std::error_code unreadable;
  for (const std::string& name : recent) {
    if (std::ranges::count(protocols, name) == 0 && fs::exists(name, unreadable))
      protocols.push_back(name);
  }
  if (!recent.empty() && std::ranges::count(protocols, recent.front()) > 0) chosen = recent.front();
  refresh();
}

void Workspace::choose(const std::string& path_or_name) {
  const bool listed = std::ranges::count(protocols, path_or_name) > 0;
  chosen = listed ? path_or_name : fs::absolute(path_or_name).lexically_normal().string();
  refresh();
  if (!protocol) return;
  if (std::ranges::count(protocols, chosen) == 0) protocols.push_back(chosen);
  std::vector<std::string> recent = recent_protocols();
  std::erase(recent, chosen);
  // The list is only a convenience.
  attempt(
      [&] { write_file(recent_list(), fmt::format("{}\n{}", chosen, fmt::join(recent, "\n"))); });
}

void Workspace::refresh() {
  ++version;
  has_own_rig = rig_file_ || exists(saved_rig_path());
  rig_problem = attempt([&] {
    rig = has_own_rig ? read_rig(rig_file_.value_or(saved_rig_path())) : reference_rig();
  });
  protocol.reset();
  observers.clear();
  protocol_problem = attempt([&] {
    protocol = parse_protocol(find_protocol(chosen), rig);
    read_observers();
  });
}

void Workspace::read_observers() {
  std::error_code no_folder_yet;
  for (const fs::directory_entry& entry : fs::directory_iterator(study_folder(), no_folder_yet)) {
    const fs::path& path = entry.path();
    if (path.extension() != ".sqlite" || path.filename().string().starts_with('.')) continue;
    Observer observer{path.stem().string(), FileKind::real, path};
    const std::string problem = attempt([&] {
      const ObserverFile file(path);
      const Identity identity = file.require_identity();
      observer = {identity.observer, identity.kind, path, file.sessions()};
      if (const std::optional<Decision> decision = file.last_decision())
        observer.remark =
            decision->level ? fmt::format("{} {:.3g}", protocol->kind->level_name, *decision->level)
                            : "not eligible";
    });
    observer.remark += problem;
    observers.push_back(observer);
  }
  std::ranges::sort(observers, {}, [](const Observer& observer) {
    return std::pair{observer.kind, observer.id};
  });
}

std::vector<std::string> Workspace::with_rig(std::vector<std::string> words) const {
  if (rig_file_) words.push_back("--rig=" + *rig_file_);
  return words;
}

}  // namespace limen
