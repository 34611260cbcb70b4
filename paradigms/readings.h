#pragma once

// Photometer readings of gray levels.

#include <filesystem>
#include <vector>

#include "paradigms/input/setting.h"
#include "stimuli/gamma.h"

namespace limen {

using Readings = std::vector<GammaCurve::Reading>;

/// The most that two neighbouring levels may be apart.
inline constexpr int widest_level_gap = 32;

/// Sorts readings, evens out a meter's noise in the dark, and refuses those that no curve could
/// be trusted through. `lines` says where each came from, if they are from a file.
Readings checked(Readings readings, const std::string& source, const std::vector<int>& lines = {});
/// From a CSV file of `level` and `luminance`.
Readings read_readings(const std::filesystem::path& path);
/// From a mapping of levels to luminances.
Readings read_readings(const Setting& setting);

struct Misfit {
  int level = 0;
  /// As a share of the range from black to white.
  double error = 0;
};
/// The inner reading that a curve through all the others misses by most.
Misfit worst_left_out(const Readings& readings);

}  // namespace limen
