#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "paradigms/input/setting.h"
#include "stimuli/gamma.h"

namespace limen {

/// The video card's own table, which stands between limen's codes and the monitor.
struct Ramp {
  static constexpr std::size_t points = 17;
  static constexpr int full = 65535;
  /// Red, green and blue at evenly spaced inputs, out of `full`.
  std::array<std::array<int, points>, 3> channels{};

  static Ramp linear();
  /// To within one 8-bit step, by which drivers' own linear ramps differ.
  [[nodiscard]] bool matches(const Ramp& other) const;
};

using Date = std::chrono::year_month_day;
Date today();
std::string iso_text(Date date);
Date read_date(const Setting& setting);

/// How a rig's gamma was measured.
struct Calibration {
  std::optional<Date> date;
  /// As it was during the readings.
  Ramp ramp = Ramp::linear();
  std::string meter;
  /// The greatest error when measured again through the correction, as a share of the range.
  std::optional<double> linearity_error;
};

/// A rig file's `gamma`. An assumed one has no calibration.
struct Gamma {
  GammaCurve curve;
  std::optional<Calibration> calibration;
};

/// A table of readings that it names is looked for in `folder`.
Gamma read_gamma(const Setting& gamma, int bits, const std::filesystem::path& folder);
/// The lines that `read_gamma` reads, key included.
std::string gamma_lines(const Calibration& calibration,
                        std::span<const GammaCurve::Reading> readings);
/// A rig file's text with other lines for its gamma, and all else as it was.
std::string with_gamma(const Source& rig, const std::string& lines);

}  // namespace limen
