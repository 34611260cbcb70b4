#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace limen {

/// Keeps what the file held beside it, and says where.
std::optional<std::filesystem::path> save_rig(const std::filesystem::path& path,
                                              const std::string& text);

}  // namespace limen
