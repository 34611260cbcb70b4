#pragma once

#include <filesystem>

#include "analysis/psychometric/likelihood.h"
#include "paradigms/input/text.h"
#include "paradigms/trial.h"

namespace limen {

struct DotReading {
  /// ROLE=NAME, and COLUMN=VALUE.
  std::vector<std::string> columns, where;
  /// For all the CSV files, or one for each.
  std::vector<std::string> protocols;
  std::optional<std::string> block;
  bool drop_missing = false;
  /// Whether a column such as speed may vary within one observer's rows.
  bool pool = false;
  /// Whether the data may be from several protocols.
  bool joint = false;
};

/// Trials of the dots paradigm, of one kind of block.
struct DotData {
  /// A file that they came from, and the protocol that describes it, if that is known.
  struct Origin {
    std::string name;
    std::optional<Source> protocol;
    /// Files of one study have one kind of block chosen for them. Empty if its rows name none.
    std::string study, block;
  };

  /// One observer's trials in one file that are alike in condition and timing.
  struct Group {
    std::size_t origin = 0;
    /// Of the first.
    int line = 0;
    std::string observer;
    /// Those of `dots::condition_columns` that the rows have.
    Values condition;
    std::optional<bool> timing_ok;
    /// The level is the deviation.
    Count correct;
    /// Those of them that turned counterclockwise, where the rows have a sign.
    std::optional<Count> counterclockwise;
    double total_rt = 0;
    int timed = 0;
  };

  std::vector<Origin> origins;
  std::vector<Group> groups;
  /// In the order of their first rows.
  std::vector<std::string> observers;
  /// Each is empty where the data does not say. The block is the first study's.
  std::string kind, block;
  /// Whether a staircase varied something other than the deviation.
  bool display_varies = false;
  std::vector<std::string> notes;
};

/// Whether an observer's file, a folder of them or a table is of the dots paradigm.
bool holds_dot_trials(const std::filesystem::path& path, const std::vector<std::string>& columns);

/// From observer files and folders of them, or from CSV files of trials or counts.
DotData read_dot_data(const std::vector<std::filesystem::path>& data, const DotReading& reading);

}  // namespace limen
