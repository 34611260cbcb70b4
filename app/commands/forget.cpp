#include <fmt/format.h>

#include <iostream>
#include <list>
#include <nlohmann/json.hpp>
#include <set>

#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/commands/setup.h"
#include "app/store/disk.h"
#include "app/study/backup.h"

namespace limen {
namespace {

namespace fs = std::filesystem;
using Paths = std::set<fs::path>;

std::vector<fs::path> entries_of(const fs::path& folder) {
  std::error_code none;
  return {fs::directory_iterator(folder, none), {}};
}

/// All that is stored under one ID in one study.
struct Holdings {
  Paths files, backups;
  /// Backups on drives that are not connected.
  Paths unreachable;

  void add_backup(const fs::path& copy) {
    if (!is_directory(copy.parent_path())) unreachable.insert(copy);
    for (const fs::path& path : {copy, fs::path(copy.string() + ".part")}) {
      if (exists(path)) backups.insert(path);
    }
  }

  void add_file(const fs::path& path, const std::string& id) {
    files.insert(path);
    try {
      const ObserverFile file(path);
      for (const Event& backup : file.identity() ? file.events("backup") : std::vector<Event>{}) {
        // The file may have come from anywhere, and may name only copies of itself.
        if (fs::path(backup.detail).filename() == observer_file_name(id, FileKind::real))
          add_backup(backup.detail);
      }
    } catch (const InputError&) {
      // A damaged file must go too.
    }
  }
};

std::string study_of(const fs::path& path) try {
  return ObserverFile(path).require_identity().protocol;
} catch (const InputError&) {
  return path.parent_path().filename().string();
}

std::map<std::string, Holdings> find_holdings(const ForgetOptions& options, const fs::path& data) {
  std::map<std::string, Holdings> studies;
  const std::string& id = options.observer;
  std::vector<fs::path> folders = entries_of(data);
  folders.push_back(data);
  for (const fs::path& folder : folders) {
    for (std::size_t kind = 0; kind < file_kind_names.size(); ++kind) {
      if (const fs::path path = folder / observer_file_name(id, static_cast<FileKind>(kind));
          is_directory(folder) && exists(path))
        studies[study_of(path)].add_file(path, id);
    }
  }
  if (const std::optional<fs::path> backups = choose_rig(options, false).backup) {
    for (const fs::path& folder : entries_of(*backups)) {
      const std::string study = folder.filename().string();
      if (const fs::path copy = backup_path(*backups, study, id);
          is_directory(folder) && exists(copy))
        studies[study].add_backup(copy);
    }
  }
  std::erase_if(studies, [&](const auto& study) {
    return options.protocol && study.first != *options.protocol;
  });
  return studies;
}

void name_what_remains(const Paths& unreachable, const std::map<std::string, Holdings>& studies,
                       const fs::path& data) {
  for (const fs::path& path : unreachable)
    fmt::print(stderr, "A backup may remain at {}, which cannot be reached.\n", path.string());
  for (const auto& [study, own] : studies) {
    for (const fs::path& page : entries_of(data / study)) {
      if (page.extension() == ".html")
        fmt::print(stderr, "The report {} may hold their data too.\n", page.string());
    }
  }
}

}  // namespace

void forget(const ForgetOptions& options) {
  const std::string& id = options.observer;
  require_safe_name(id, "the ID", {"ID"});
  const fs::path data =
      weakly_canonical(absolute(options.data ? fs::path(*options.data) : default_data_folder()));
  const std::map<std::string, Holdings> studies = find_holdings(options, data);
  Paths doomed;
  for (const fs::path& fit : entries_of(kept_fits_folder())) {
    if (fit.filename().string().starts_with(file_name_from(id) + '.')) doomed.insert(fit);
  }
  const std::size_t fits = doomed.size();
  if (studies.empty() && fits == 0)
    throw InputError({data.string()}, "nothing is stored under the ID " + id,
                     "Check its letter case, and --data");

  Terminal terminal(std::cin, std::cerr, options.answers);
  std::list<FileLock> locks;
  Paths unreachable;
  // One ID may be different people in different studies.
  for (const auto& [study, own] : studies) {
    Paths all = own.files;
    all.insert(own.backups.begin(), own.backups.end());
    for (const fs::path& path : all) terminal.tell("  " + path.string());
    if (!is_yes(
            terminal.ask({"--yes", fmt::format("Remove these files of {} in {} for good? [yes/no]",
                                               id, study)})))
      continue;
    for (const fs::path& path : own.files) locks.emplace_back(path);
    doomed.merge(all);
    unreachable.insert(own.unreachable.begin(), own.unreachable.end());
  }
  if (studies.empty())
    terminal.confirm({"--yes", fmt::format("{} has only {} here. Remove those?", id,
                                           counted(fits, "kept fit"))});
  if (!studies.empty() && doomed.size() == fits)
    throw Declined({"stopped"}, "nothing was removed", "Answer yes to remove a study's files");
  // Only the file knows where its backups are.
  if (!unreachable.empty() && !options.force) {
    throw InputError({unreachable.begin()->string()},
                     "this backup cannot be reached, so nothing was removed",
                     "Connect its drive or, if that is gone for good, add --force");
  }
  std::vector<std::string> removed;
  for (const fs::path& path : doomed) {
    // Removing a link would leave the data.
    remove(weakly_canonical(path));
    remove(path);
    remove(fs::path(path.string() + "-journal"));
    removed.push_back(path.string());
  }
  if (options.json) {
    print_json({{"observer", id}, {"removed", removed}});
  } else {
    fmt::print(
        "Removed {} and {} of {}. Exports, reports and draws that you made are yours to remove.\n",
        counted(doomed.size() - fits, "file"), counted(fits, "kept fit"), id);
  }
  name_what_remains(unreachable, studies, data);
}

}  // namespace limen
