#include "app/store/write_file.h"

#include <fmt/core.h>

#include <fstream>
#include <random>

#include "app/store/disk.h"
#include "paradigms/input/error.h"

namespace limen {

void require_free(const std::filesystem::path& path, bool force) {
  if (!force && exists(path)) {
    throw InputError({path.string()}, "this file exists",
                     "Choose another name, or overwrite it with --force");
  }
}

void require_folder(const std::string& option, const std::filesystem::path& path) {
  if (path.empty() || (exists(path) && !is_directory(path)))
    throw InputError({option}, fmt::format("'{}' is not a folder", path.string()),
                     "Give a folder, new or old");
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  // A device or a pipe is written to, never replaced, and a link stays a link.
  const bool special = exists(path) && !is_regular_file(path);
  const std::filesystem::path target = !special && is_symlink(path) ? weakly_canonical(path) : path;
  const std::filesystem::path draft =
      special ? path
              : std::filesystem::path(
                    fmt::format("{}.{:x}.part", target.string(), std::random_device()()));
  std::error_code ignored;
  create_directories(target.parent_path(), ignored);
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) {
    const std::string cause = std::generic_category().message(errno);
    if (!special) remove(draft, ignored);
    throw std::runtime_error(fmt::format(
        "cannot write {}: {}. Check that its folder can be written, and that the disk has room.",
        path.string(), cause));
  }
  if (special) return;
  // Or a power cut could leave neither the old contents nor the new.
  if (exists(target)) sync_to_disk(draft);
  rename(draft, target);
}

}  // namespace limen
