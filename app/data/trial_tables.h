#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "paradigms/protocol.h"

namespace limen {

/// One CSV file, or the export of each of some observers' files.
struct TrialTables {
  /// For messages.
  std::string name;
  std::vector<Source> tables;
  std::vector<std::filesystem::path> files;
  /// The one that the first observer was last run with, or that the user named for a CSV file.
  std::optional<Protocol> protocol;
  std::vector<std::string> notes;

  [[nodiscard]] std::optional<AnalysisPlan> plan() const {
    return protocol ? protocol->paradigm->analysis() : std::nullopt;
  }
  /// Such as "spacing (deg)", where the unit is known.
  [[nodiscard]] std::string with_unit(const std::string& label, const std::string& column) const;
};

TrialTables read_trial_tables(const std::vector<std::filesystem::path>& data);
/// Whether it is an observer's file, a folder of them or an export, from a custom protocol.
bool holds_custom_trials(const std::filesystem::path& path);

}  // namespace limen
