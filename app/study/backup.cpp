#include "app/study/backup.h"

#include <fmt/core.h>

#include "app/store/disk.h"

namespace limen {
namespace {

namespace fs = std::filesystem;

void require_older_self(const ObserverFile& file, const fs::path& copy) {
  if (equivalent(file.path(), copy)) throw std::runtime_error("that is the data file itself");
  if (!file.continues(ObserverFile(copy)))
    throw std::runtime_error("the file there holds data that this one lacks, and is left as it is");
}

}  // namespace

fs::path backup_path(const fs::path& folder, const std::string& protocol,
                     const std::string& observer) {
  return absolute(folder).lexically_normal() / protocol /
         observer_file_name(observer, FileKind::real);
}

std::string back_up(const ObserverFile& file, const fs::path& copy) {
  const fs::path draft = copy.string() + ".part";
  std::error_code ignored;
  try {
    // Making it would put the backup on this computer's own disk, under a drive's empty mount
    // point.
    if (!is_directory(copy.parent_path().parent_path()))
      throw std::runtime_error("the backup folder is not there");
    create_directories(copy.parent_path());
    if (exists(copy)) require_older_self(file, copy);
    remove(draft);
    file.copy_to(draft);
    rename(draft, copy);
    sync_to_disk(copy.parent_path());
    return "Backed up to " + copy.string() + ", and verified.";
  } catch (const std::exception& error) {
    remove(draft, ignored);
    return fmt::format(
        "{}: {}: {}. The data is safe in {}. Copy it by hand, or mend this before the next run.",
        backup_failed, copy.string(), error.what(), file.path().string());
  }
}

bool is_backed_up(const ObserverFile& file, const fs::path& copy) try {
  const ObserverFile other(copy);
  return file.continues(other) && other.continues(file);
} catch (const std::exception&) {
  return false;
}

}  // namespace limen
