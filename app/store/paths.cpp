#include "app/store/paths.h"

#include <fmt/core.h>

#include <cstdlib>

#include "paradigms/input/text.h"

namespace limen {
namespace {

namespace fs = std::filesystem;

/// By the XDG Base Directory rules, which ignore a relative path.
fs::path base_folder(const char* variable, const char* under_home) {
  if (const char* set = std::getenv(variable); set != nullptr && fs::path(set).is_absolute())
    return set;
  const char* home = std::getenv("HOME");
  if (home == nullptr || !fs::path(home).is_absolute()) {
    throw InputError({"HOME"}, "this variable names no folder",
                     fmt::format("Set it, or {}", variable));
  }
  return fs::path(home) / under_home;
}

}  // namespace

fs::path default_data_folder() { return base_folder("XDG_DATA_HOME", ".local/share") / "limen"; }

fs::path saved_rig_path() { return base_folder("XDG_CONFIG_HOME", ".config") / "limen/rig.yaml"; }

fs::path kept_fits_folder() { return base_folder("XDG_CACHE_HOME", ".cache") / "limen/fits"; }

std::string file_name_from(std::string_view id) {
  constexpr std::size_t longest = 150;
  std::string name;
  for (const char letter : id) {
    const bool plain = std::isalnum(letter, std::locale::classic()) || letter == '_';
    name +=
        plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return name.size() <= longest ? name : digest_of(name);
}

std::string observer_file_name(const std::string& observer, FileKind kind) {
  return kind == FileKind::real ? observer + ".sqlite"
                                : fmt::format("{}.{}.sqlite", observer, name_of(kind));
}

fs::path observer_path(const fs::path& data, const std::string& protocol,
                       const std::string& observer, FileKind kind) {
  require_safe_name(observer, "the ID", {"--observer"});
  const fs::path folder = absolute(data).lexically_normal() / protocol;
  const std::string name = observer_file_name(observer, kind);
  if (exists(data / name) && !exists(folder / name)) {
    throw InputError(
        {"--data"},
        fmt::format("{} is in this folder itself, but limen looks in {}", name, folder.string()),
        fmt::format("Give the folder above the one named {}", protocol));
  }
  std::error_code no_folder_yet;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, no_folder_yet)) {
    const std::string other = entry.path().filename().string();
    if (other != name && lower_case(other) == lower_case(name)) {
      const std::string id = other.substr(0, observer.size());
      throw InputError(
          {"--observer"},
          fmt::format("'{}' differs from the existing '{}' only in letter case", observer, id),
          fmt::format("Use {} for the same person, or a clearly different ID", id));
    }
  }
  return folder / name;
}

}  // namespace limen
