#include "app/commands/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <random>

namespace limen {

std::string table(std::string_view alignment, const std::vector<std::vector<std::string>>& rows) {
  const auto characters = [](const std::string& cell) {
    return std::ranges::count_if(cell, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<std::ptrdiff_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), characters(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - characters(row[column]), ' ');
      line += "  " + (alignment[column] == 'l' ? row[column] + padding : padding + row[column]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

void print_json(const Json& json) {
  // A path need not be UTF-8.
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

void require_free(const std::filesystem::path& path, bool force) {
  if (!force && exists(path)) {
    throw InputError({path.string()}, "this file exists",
                     "Choose another name, or overwrite it with --force");
  }
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
  // A device or a pipe is written to, never replaced.
  const bool special = exists(path) && !is_regular_file(path);
  const std::filesystem::path draft =
      special ? path
              : std::filesystem::path(
                    fmt::format("{}.{:x}.part", path.string(), std::random_device()()));
  std::error_code ignored;
  create_directories(path.parent_path(), ignored);
  std::ofstream file(draft, std::ios::binary);
  file << bytes;
  file.close();
  if (!file) {
    const int cause = errno;
    if (!special) remove(draft, ignored);
    throw std::system_error(cause, std::generic_category(), "cannot write " + path.string());
  }
  if (!special) rename(draft, path);
}

}  // namespace limen
