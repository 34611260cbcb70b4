#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "paradigms/input/setting.h"

namespace limen {

/// The files that a protocol names. Each is read once, so that what was checked is what is shown
/// and stored.
class Attachments {
 public:
  struct File {
    std::string bytes, hash;
  };
  /// By the name that the protocol gives each.
  using Files = std::map<std::string, File>;

  /// Reads from the protocol's folder and those within it, and from nowhere else.
  explicit Attachments(std::filesystem::path folder) : folder_(std::move(folder)) {}
  /// Has only these, which were stored with a run.
  explicit Attachments(Files files) : files_(std::move(files)) {}

  /// `naming` takes the blame for a file that cannot be had.
  const File& file(const std::string& name, const Setting& naming);
  /// Those that have been asked for.
  [[nodiscard]] const Files& files() const { return files_; }
  [[nodiscard]] const std::optional<std::filesystem::path>& folder() const { return folder_; }

 private:
  std::optional<std::filesystem::path> folder_;
  Files files_;
  std::size_t bytes_ = 0;
};

/// A file that a protocol, given by its outermost setting, names.
const Attachments::File& attached(const Setting& protocol, const std::string& name,
                                  const Setting& naming);

}  // namespace limen
