#pragma once

#include <filesystem>

#include "analysis/category/fit.h"

namespace limen {

/// One for each chain: <observer>-<model>-<responses>-<chain>.csv.
std::vector<std::filesystem::path> draws_paths(const std::filesystem::path& folder,
                                               const std::string& observer,
                                               const CategoryProblem& problem);

/// As CmdStan writes them, with the comments that ArviZ and CmdStanPy read.
void write_draws(const std::vector<std::filesystem::path>& paths, const CategoryProblem& problem,
                 const Sample& sample);

}  // namespace limen
