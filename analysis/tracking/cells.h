#pragma once

#include <cmath>
#include <map>

#include "analysis/psychometric/likelihood.h"
#include "analysis/tracking/condition.h"

namespace limen::tracking {

/// One observer's trials in one condition.
struct Cell {
  Condition condition;
  /// Which of the observer's sigmas applies: there is one for each speed.
  std::size_t speed = 0;
  /// Correct answers by rising deviation. Each is one that the condition knows, if it knows any.
  Counts counts;
};

/// Gathers trials into cells, which come out the same whatever the trials' order.
class Tally {
 public:
  void add(const Condition& condition, std::size_t speed, const Count& count);
  [[nodiscard]] std::vector<Cell> cells() const;

 private:
  std::map<std::pair<std::size_t, Condition>, Counts> counts_;
};

/// No model is surer than this of a correct answer.
inline constexpr double least_error = 1e-12;

/// Of these answers in their order, given the chance of an error.
inline double log_chance(const Count& count, double error) {
  return (count.yes > 0 ? count.yes * std::log(1 - error) : 0) +
         (count.yes < count.trials ? (count.trials - count.yes) * std::log(error) : 0);
}

/// Keeps the levels in order, each once.
void add_count(Counts& counts, const Count& count);

}  // namespace limen::tracking
