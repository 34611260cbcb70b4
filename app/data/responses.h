#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "paradigms/trial.h"

namespace limen {

/// A completed trial, from any source.
struct TrialRow {
  std::string observer;
  /// Empty where the source has no blocks.
  std::string block_name;
  Value cue;
  bool correct = false;
  std::optional<double> confidence, rt;
  /// None where a staircase varied it, or the source does not say.
  std::optional<double> contrast;
  /// None where the display was not verified.
  std::optional<bool> timing_ok;
};

struct Responses {
  /// In the order in which they were run, observer by observer.
  std::vector<TrialRow> rows;
  /// Real, pilot or simulated. Empty where the source does not say.
  std::string kind;
  /// What a reader of any result should know, such as what was left out.
  std::vector<std::string> notes;
};

/// Reads observer files and folders of them, or one CSV: limen's export or the Confidence
/// Database's format.
Responses read_responses(const std::vector<std::filesystem::path>& data);

}  // namespace limen
