#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "app/store/json.h"

namespace limen {

/// Prints rows in aligned columns. `alignment` has an 'l' or an 'r' for each.
std::string table(std::string_view alignment, const std::vector<std::vector<std::string>>& rows);

void print_json(const Json& json);

/// Refuses a path that exists, unless `force` is set.
void require_free(const std::filesystem::path& path, bool force);
/// Writes under another name first, so that a failure leaves no half of a file.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace limen
