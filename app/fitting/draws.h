#pragma once

#include <filesystem>

#include "app/fitting/job.h"

namespace limen {

/// One for each chain: <observer>-<model>-<responses>-<chain>.csv.
std::vector<std::filesystem::path> draws_paths(const std::filesystem::path& folder, const Job& job);

/// As CmdStan writes them, with the comments that ArviZ and CmdStanPy read.
void write_draws(const std::filesystem::path& folder, const Job& job, const Sample& sample);

}  // namespace limen
