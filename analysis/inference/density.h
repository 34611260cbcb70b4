#pragma once

#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

namespace limen {

struct Interval {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool operator==(const Interval&) const = default;
};

/// A distribution to be sampled, in coordinates that make it as nearly normal as its author can.
/// Each thread has its own.
class Density {
 public:
  virtual ~Density() = default;

  /// For each coordinate. The sampler bounces off these, so the density need not fall near them.
  [[nodiscard]] virtual std::vector<Interval> walls() const = 0;
  /// Where a chain may start: much wider than the distribution's bulk.
  [[nodiscard]] virtual std::vector<Interval> starts() const = 0;
  /// Up to a constant. It may be −∞.
  virtual double log_density(std::span<const double> point, std::span<double> gradient) = 0;
  /// The quantities to report and diagnose, one for each coordinate.
  virtual void report(std::span<const double> point, std::span<double> values) = 0;
};

using DensityMaker = std::function<std::unique_ptr<Density>()>;

}  // namespace limen
