#pragma once

#include <string>

#include "analysis/tracking/cells.h"
#include "analysis/tracking/deviation_axis.h"
#include "analysis/tracking/model.h"
#include "analysis/tracking/table.h"

namespace limen::tracking {

/// The noises are log-uniform, the capacity and the exponent uniform, and the lapse Beta(1, 20).
struct Prior {
  Interval sigma{0.5, 60}, sigma_position{1, 200}, capacity{1, 8};
  /// In place of the usual one, in models that have one. It is fixed where the ends are equal.
  std::optional<Interval> exponent;

  [[nodiscard]] Interval exponent_of(const Model& model) const {
    const double usual = model.exponent.value_or(0);
    return model.exponent && exponent ? *exponent : Interval{usual, usual};
  }
};

/// All that a fit depends on, but for the sampler's settings.
struct Problem {
  const Model* model = nullptr;
  Rule rule = Rule::bayes;
  Prior prior;
  std::size_t speeds = 1;
  std::vector<Cell> cells;
};

/// The parameters that a problem's trials bear on, as the axes of a cube with a uniform prior.
class Unknowns {
 public:
  struct Axis {
    enum class Kind { sigma, sigma_position, capacity, exponent, lapse };
    Kind kind;
    std::string name;
    Interval range;
    std::size_t speed = 0;

    [[nodiscard]] double value(double share) const;
  };

  explicit Unknowns(const Problem& problem);

  [[nodiscard]] const std::vector<Axis>& axes() const { return axes_; }
  /// Fills in a set of parameters for each speed.
  void place(std::span<const double> shares, std::span<Parameters> by_speed) const;
  /// The value on each axis.
  [[nodiscard]] std::vector<double> listed(std::span<const Parameters> by_speed) const;

 private:
  Parameters fixed_;
  std::vector<Axis> axes_;
};

/// Each term that a fit may meet in a cell: a list for each capacity, from the prior's least.
std::vector<std::vector<Term>> terms_by_capacity(const Problem& problem, const Cell& cell);

/// Each thread needs its own copy.
class Likelihood {
 public:
  Likelihood(const Problem& problem, Tables& tables, std::uint64_t seed);

  /// The chance of an error at each deviation of a cell.
  std::span<const double> error_chances(std::size_t cell, const Parameters& parameters);
  double log_likelihood(std::span<const Parameters> by_speed);

 private:
  struct Part {
    Term term;
    const Table* table = nullptr;
  };
  struct Prepared {
    std::vector<std::vector<Part>> by_capacity;
    std::vector<AxisPlace> places;
  };

  const Problem& problem_;
  std::shared_ptr<std::vector<Prepared>> cells_ = std::make_shared<std::vector<Prepared>>();
  std::vector<float> simulated_;
  std::vector<double> errors_;
};

}  // namespace limen::tracking
