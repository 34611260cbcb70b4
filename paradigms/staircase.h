#pragma once

#include <string>
#include <string_view>

#include "analysis/staircase/grid.h"
#include "paradigms/input/setting.h"

namespace limen {

/// How a staircase's levels stand for the setting that they drive.
struct LevelScale {
  std::string_view name;
  double (*value_of)(double level);
};

/// A staircase as a protocol defines it.
struct Staircase {
  Grid grid;
  const LevelScale* scale = nullptr;
  /// The highest of the grid's levels that the rig can show.
  double highest_level = 0;
};

/// Reads the form of staircase that stands alone in a file. `other_keys` are left to the caller.
Grid read_grid(const Setting& staircase, Names other_keys = {});
Staircase read_staircase(const Setting& staircase, double ceiling);

}  // namespace limen
