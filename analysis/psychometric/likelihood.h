#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "analysis/inference/density.h"
#include "analysis/psychometric/function.h"

namespace limen {

/// A block of trials at one level.
struct Count {
  double level = 0;
  int yes = 0, trials = 0;
};

using Counts = std::vector<Count>;

struct PsychometricModel {
  const PsychometricFunction* function = nullptr;
  /// Free where there is none.
  std::optional<double> guess, lapse;
  /// Whether the guess rate is the lapse rate.
  bool tied = false;
  /// Which of location, spread, guess and lapse all groups have in common.
  std::array<bool, 4> shared{};
  /// If given, a free lapse rate is uniform over this.
  std::optional<Interval> lapse_range;
};

/// Beta-binomial, without the binomial coefficients. `correlation` is that of two trials in a
/// block, and 0 gives the binomial.
double log_likelihood(const Counts& counts, const Curve& curve, double correlation);

/// Between the quartiles of some levels in order. Unlike their whole span, one far level leaves it
/// alone.
double inner_span(const std::vector<double>& levels);

/// Lays the free parameters of some groups out as one vector. On the axis of the function, which is
/// the log of the level for those that go by ratio, they are the location; the log of the width
/// over which F goes from 5% to 95%; the guess and lapse rates; and, in a posterior, the
/// overdispersion.
class Parametrisation {
 public:
  enum Kind { location, log_width, guess, lapse, dispersion, kinds };
  using Values = std::array<double, kinds>;

  Parametrisation(const PsychometricModel& model, std::span<const Counts> groups,
                  bool overdispersed);

  [[nodiscard]] const PsychometricModel& model() const { return model_; }
  [[nodiscard]] std::size_t size() const { return kinds_.size(); }
  [[nodiscard]] Kind kind(std::size_t index) const { return kinds_[index]; }
  /// The range of the prior, which follows from the levels that were tested.
  [[nodiscard]] Interval range(std::size_t index) const { return ranges_[index]; }
  /// The distinct levels, on the function's axis and in order, of the groups that have this
  /// parameter.
  [[nodiscard]] const std::vector<double>& tested(std::size_t index) const {
    return tested_[index];
  }

  [[nodiscard]] Curve curve(std::size_t group, std::span<const double> values) const;
  [[nodiscard]] double correlation(std::size_t group, std::span<const double> values) const;
  /// The inverse of `curve`, for the group's own entries.
  void set(std::size_t group, const Curve& curve, std::span<double> values) const;

  /// Over all groups. Adds the derivatives, by central differences, to a gradient that is not
  /// empty.
  [[nodiscard]] double log_likelihood(std::span<const double> values,
                                      std::span<double> gradient) const;

 private:
  [[nodiscard]] Interval range_of(Kind kind, const std::vector<double>& tested) const;

  PsychometricModel model_;
  std::span<const Counts> groups_;
  double unit_width_;
  std::vector<Kind> kinds_;
  std::vector<Interval> ranges_;
  std::vector<std::vector<double>> tested_;
  std::vector<std::vector<std::size_t>> indices_;
};

}  // namespace limen
