#pragma once

#include <memory>

#include "analysis/inference/density.h"
#include "analysis/tracking/simulation.h"

namespace limen::tracking {

/// A simulation's accuracy over both noises and its `deviation_axis`. Simulated accuracy moves in
/// steps, so a fit needs this smooth stand-in.
class Table {
 public:
  struct Plan {
    Simulation simulation;
    Interval sigma, sigma_position;
    std::size_t trials = 0;
    std::uint64_t seed = 0;
  };

  explicit Table(const Plan& plan);

  /// Adds the weighted accuracies, by cubic interpolation in the logs of the noises.
  void add(double weight, double log_sigma, double log_position, std::span<float> sums) const;

 private:
  /// Evenly spaced logs, with one to spare at each end.
  struct Axis {
    Axis(Interval range, double spacing);
    [[nodiscard]] double value(std::size_t node) const;

    double step, first;
    std::size_t nodes;
  };

  Axis sigma_, position_;
  /// By position noise, direction noise and deviation.
  std::vector<float> values_;
};

/// Tables that models and observers share. Any thread may ask for one, and each is made once.
class Tables {
 public:
  Tables();
  ~Tables();

  const Table& get(const Table::Plan& plan);

 private:
  struct Shelf;
  std::unique_ptr<Shelf> shelf_;
};

}  // namespace limen::tracking
