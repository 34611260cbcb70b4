#pragma once

// Tests across observers.

#include <optional>
#include <span>
#include <vector>

#include "analysis/inference/density.h"
#include "analysis/statistics/mean.h"

namespace limen {

struct TTest {
  double mean = 0, sd = 0, t = 0;
  int df = 0;
  /// Two-sided.
  double p = 0;
};

/// Of the mean against 0; of differences, the paired test. It needs two values that differ.
std::optional<TTest> t_test(std::span<const double> values);

/// The 95% interval of a mean of two or more values.
Interval t_interval(const Mean& mean);
/// The 95% interval of the SD of two or more normal values.
Interval sd_interval(const Mean& mean);
/// Wilson's 95% interval of a share.
Interval wilson_interval(int yes, int trials);

struct Anova {
  double f = 0;
  int df = 0, error_df = 0;
  double p = 0;
  /// Greenhouse and Geisser's correction for unequal variances of the differences.
  double epsilon = 0, corrected_p = 0;
};

/// One factor, from a row of condition means for each observer. It needs two of each, and error.
std::optional<Anova> repeated_measures_anova(const std::vector<std::vector<double>>& observers);

inline constexpr int most_observers = 200;

/// The fewest observers, from 2, with whom 80% of studies would find the mean above 0 by a
/// two-sided t test at 5%, if observers vary normally as these do. None if `most_observers` would
/// not do.
std::optional<int> observers_needed(std::span<const double> values);

}  // namespace limen
