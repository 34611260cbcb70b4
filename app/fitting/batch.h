#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "app/fitting/job.h"

namespace limen {

struct BatchSettings {
  std::optional<std::size_t> threads;
  /// Where finished fits are kept, and where draws are written, if anywhere.
  std::optional<std::filesystem::path> kept, draws;
  bool refit = false;
};

/// Fits side by side, with progress on standard error. Each fit is kept as soon as it is finished.
std::vector<FitSummary> fit_all(const std::vector<Job>& jobs, const BatchSettings& settings);

}  // namespace limen
