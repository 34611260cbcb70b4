#pragma once

#include <algorithm>

#include "analysis/tracking/prediction.h"

namespace limen::test {

/// With the paper's parameters at this speed.
inline tracking::Observer tracker(std::string_view name, double speed = 4) {
  const tracking::Model& model =
      *std::ranges::find(tracking::models(), name, &tracking::Model::name);
  return {&model, model.typical(speed)};
}

/// A block of one condition. With no deviation, it is a threshold design.
inline tracking::Condition blocked(int dots, int targets, std::vector<double> deviation = {}) {
  return {.layout = deviation.empty() ? tracking::Layout{10, 10, 32} : tracking::Layout{40, 5, 80},
          .set_size = dots,
          .deviating = targets,
          .known_deviations = std::move(deviation),
          .known_counts = {targets}};
}

inline double accuracy(const tracking::Observer& observer, const tracking::Condition& condition,
                       double deviation) {
  return expected_accuracy(observer, condition, {&deviation, 1}, {0.001}).front().p;
}

}  // namespace limen::test
