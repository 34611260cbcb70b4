#pragma once

#include <filesystem>
#include <string_view>

namespace limen {

/// Refuses a path that exists, unless `force` is set.
void require_free(const std::filesystem::path& path, bool force);
/// Refuses an option's path unless it is a folder, or could become one.
void require_folder(const std::string& option, const std::filesystem::path& path);
/// Writes under another name first, so that a failure leaves no half of a file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace limen
