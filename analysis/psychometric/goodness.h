#pragma once

#include "analysis/psychometric/likelihood.h"

namespace limen {

/// Twice the log likelihood that a curve gives up against one chance for each block.
double deviance(const Counts& counts, const Curve& curve);

struct ChiSquare {
  double value = 0;
  int df = 0;
  double p = 1;
};

ChiSquare chi_square(double value, int df);

/// Pearson's test. Neighbouring blocks are joined until the count in each has a variance of 1 or
/// more, so that it holds for a staircase's scattered trials too. None if too few are left.
std::optional<ChiSquare> goodness_of_fit(Counts counts, const Curve& curve, int parameters);

}  // namespace limen
