#pragma once

#include <array>
#include <memory>
#include <vector>

#include "analysis/category/model.h"

namespace limen {

/// Interpolation through six nodes, at 0 to 5: the weight of node i is this times the product of
/// (x − j) over the other nodes j.
inline constexpr std::array<double, 6> lagrange_scales{-1.0 / 120, 1.0 / 24,  -1.0 / 12,
                                                       1.0 / 12,   -1.0 / 24, 1.0 / 120};

/// The Bayesian observer in one condition: P(response ≤ r) at a few dozen tilts, which stand in for
/// an integral a trial.
class BayesTable {
 public:
  /// Node i is at the tilt scale · (exp(growth · i) − 1).
  struct Nodes {
    double scale = 0, growth = 0;
    std::size_t count = 0;
  };

  static std::unique_ptr<BayesTable> make(const CategoryDesign& design, int condition,
                                          double greatest_tilt);
  virtual ~BayesTable() = default;

  /// Sets `nodes` and `below`, and clears `weights`.
  virtual void compute(const CategoryParameters& parameters) = 0;
  /// Adds the derivatives of Σ weights · below.
  virtual void add_gradient(CategoryParameters& gradient) = 0;

  Nodes nodes;
  /// By criterion, then node.
  std::vector<float> below, weights;
};

}  // namespace limen
