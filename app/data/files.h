#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/store/records.h"
#include "paradigms/input/table.h"

namespace limen {

/// Observer files that belong together: one kind of data, and no observer twice in a protocol.
struct ObserverFiles {
  std::vector<std::filesystem::path> paths;
  /// What was passed over, and why.
  std::vector<std::string> notes;
};

enum class Mixing { one_protocol, one_paradigm };

/// Of the files in a folder, takes the real ones if there are any, or else the pilots.
ObserverFiles find_observer_files(const std::vector<std::filesystem::path>& files_and_folders,
                                  Mixing mixing = Mixing::one_protocol);
/// Of an observer's file, or of the first in a folder.
std::string paradigm_in(const std::filesystem::path& path);

/// Gives back the path of one observer's file, and refuses anything else.
const std::filesystem::path& require_observer_file(const std::filesystem::path& path);

/// Whether this is to be read as a table of text, and not as an observer's file or a folder of
/// them.
bool is_table(const std::filesystem::path& path);
/// Whether a table has one of these sets of columns. A pipe has none, as looking would eat its
/// header.
bool has_header(const std::filesystem::path& path, const std::vector<Columns>& layouts);

}  // namespace limen
