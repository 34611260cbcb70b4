#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "paradigms/trial.h"

namespace limen {

/// A trial, from any source. What the source leaves empty or lacks is missing.
struct TrialRow {
  int line = 0;
  std::string observer, block_name;
  Value cue;
  std::optional<double> category, choice, confidence, rt, orientation;
  std::optional<bool> correct;
  /// Only limen's own data has these. A staircase's trials have no contrast.
  std::optional<double> contrast;
  std::optional<bool> timing_ok;
};

/// A column, such as Task, that varies among trials that an analysis would take to be alike.
struct Mixture {
  std::string column, first, second;
  int line = 0;
};

struct Responses {
  /// In the order in which they were run.
  std::vector<TrialRow> rows;
  /// Real, pilot or simulated. Empty where the source does not say.
  std::string kind;
  /// What a reader of any result should know, such as what was left out.
  std::vector<std::string> notes;
  std::vector<Mixture> mixtures;

  /// The last table read, and the name that it has for each role.
  std::string source;
  std::map<std::string, std::string, std::less<>> columns;
  /// By observer. Empty for a CSV file.
  std::map<std::string, std::filesystem::path> files;
};

struct Reading {
  /// A report takes orientations where there are any.
  enum class Purpose { summary, fit, report };

  Purpose purpose = Purpose::summary;
  /// Each is ROLE=NAME.
  std::vector<std::string> columns;
  /// Each is COLUMN=VALUE. A row must have one of the values given for each column.
  std::vector<std::string> where;
};

/// Reads observer files and folders of them, or one CSV file.
Responses read_responses(const std::vector<std::filesystem::path>& data,
                         const Reading& reading = {});

}  // namespace limen
