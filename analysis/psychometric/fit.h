#pragma once

#include <string>

#include "analysis/inference/loo.h"
#include "analysis/psychometric/goodness.h"

namespace limen {

/// A maximum-likelihood value, with the posterior's median and 95% interval. Any may be infinite.
struct Estimated {
  double best = 0;
  Estimate posterior;
};

struct CurveFit {
  struct Threshold {
    /// The chance of a 1 there.
    double chance = 0;
    Estimated level;
    /// Midway between the asymptotes, so that only the best curve has it at `chance`.
    bool is_midpoint = false;
  };
  struct Band {
    double level = 0, low = 0, high = 0;
  };

  Curve curve;
  /// Location, spread, guess and lapse.
  std::array<Estimated, 4> parameters;
  /// Of two trials in a block.
  Estimate correlation;
  std::vector<Threshold> thresholds;
  std::vector<Band> band;
  double deviance = 0;
  std::optional<ChiSquare> goodness;
  std::vector<std::string> warnings;
};

struct GroupResult {
  std::optional<CurveFit> fit;
  /// Without a fit, why the data fix no threshold.
  std::string_view cause;
};

struct PsychometricRequest {
  PsychometricModel model;
  /// Chances of a 1 to give thresholds at. With none, it is midway between the asymptotes.
  std::vector<double> chances;
  bool with_bands = false;
};

/// How many groups can be fitted together, with parameters in common.
inline constexpr std::size_t most_joint_groups = 24;

std::vector<GroupResult> fit_curves(const PsychometricRequest& request,
                                    std::span<const Counts> groups);

/// A likelihood-ratio test of whether the groups differ in one parameter, or in any.
struct Difference {
  std::string_view parameter;
  ChiSquare test;
};

/// For groups that each fix a threshold.
std::vector<Difference> test_differences(const PsychometricModel& model,
                                         std::span<const Counts> groups);

/// Says why, if these trials cannot fix a threshold whatever the curve.
std::optional<std::string_view> plain_obstacle(const Counts& counts);

std::array<std::string_view, 4> parameter_names(const PsychometricFunction& function);

}  // namespace limen
