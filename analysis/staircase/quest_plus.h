#pragma once

#include <limits>
#include <memory>
#include <string_view>
#include <vector>

#include "analysis/staircase/grid.h"

namespace limen {

struct ParameterEstimate {
  std::string_view name;
  double mean = 0, sd = 0;
  /// Its value at the peak of the joint posterior.
  double mode = 0;
};

/// The posterior mean and SD of the chance of a 1 at one level.
struct CurvePoint {
  double level = 0, mean = 0, sd = 0;
};

/// QUEST+ (Watson 2017) for responses of 0 or 1. Copies share their tables, so interleaved
/// staircases should be copies of one.
class QuestPlus {
 public:
  explicit QuestPlus(const Grid& grid);

  /// What each level is expected to take from the posterior's entropy, in nats.
  [[nodiscard]] std::vector<double> information() const;
  /// The most informative level that is no higher than `highest`.
  [[nodiscard]] double next_level(double highest = std::numeric_limits<double>::infinity()) const;
  /// Any level will do, on the grid or off it.
  void update(double level, bool response);

  /// For the parameters that are not fixed.
  [[nodiscard]] std::vector<ParameterEstimate> estimates() const;
  [[nodiscard]] std::vector<CurvePoint> curve() const;

 private:
  struct Tables;
  std::shared_ptr<const Tables> tables_;
  /// By location, then spread, then pair of asymptotes.
  std::vector<double> mass_;
};

}  // namespace limen
