#include "paradigms/input/attachments.h"

#include <fmt/core.h>

#include <algorithm>

namespace limen {
namespace {

namespace fs = std::filesystem;

constexpr int most_megabytes_each = 50;
constexpr std::size_t most_megabytes = 500;

std::string remedy_for_missing(const fs::path& path) {
  std::vector<std::string> beside;
  std::error_code no_folder;
  for (const fs::directory_entry& entry : fs::directory_iterator(path.parent_path(), no_folder)) {
    if (lower_case(entry.path().extension().string()) == lower_case(path.extension().string()))
      beside.push_back(entry.path().filename().string());
  }
  std::ranges::sort(beside);
  return beside.empty() ? "Give its path from the protocol's folder"
                        : suggestion(path.filename().string(), Names(beside.begin(), beside.end()));
}

}  // namespace

const Attachments::File& attached(const Setting& protocol, const std::string& name,
                                  const Setting& naming) {
  if (!protocol.attachments())
    naming.refuse(fmt::format("there is no folder to look for '{}' in", name),
                  "Save the protocol as a file");
  return protocol.attachments()->file(name, naming);
}

const Attachments::File& Attachments::file(const std::string& name, const Setting& naming) {
  if (const auto known = files_.find(name); known != files_.end()) return known->second;
  if (!folder_)
    naming.refuse(fmt::format("'{}' was not stored with the run", name), "Run the protocol's file");
  std::string portable = name;
  std::ranges::replace(portable, '\\', '/');
  // What is read goes into the data, so a colleague's protocol must not reach the rest of the disk.
  const fs::path within = fs::path(portable).lexically_normal();
  if (within.empty() || within.is_absolute() || *within.begin() == "..") {
    naming.refuse(fmt::format("'{}' is outside the protocol's folder", name),
                  "Put the file there, and give its path from there");
  }
  const fs::path path = *folder_ / within;
  if (std::error_code unreadable; !is_regular_file(path, unreadable))
    naming.refuse(fmt::format("there is no file '{}'", name), remedy_for_missing(path));
  if (*canonical(path).lexically_relative(canonical(*folder_)).begin() == "..") {
    naming.refuse(fmt::format("'{}' is a link to outside the protocol's folder", name),
                  "Copy the file in");
  }
  std::string bytes = read_bytes(path, most_megabytes_each);
  bytes_ += bytes.size();
  if (bytes_ > most_megabytes * 1'000'000) {
    naming.refuse(fmt::format("the protocol's files come to over {} MB", most_megabytes),
                  "Use fewer or smaller ones");
  }
  std::string hash = digest_of(bytes);
  return files_[name] = {std::move(bytes), std::move(hash)};
}

}  // namespace limen
