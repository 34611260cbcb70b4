#include "analysis/statistics/mean.h"

#include <gtest/gtest.h>

#include <cmath>

namespace limen::test {
namespace {

TEST(Mean, SkipsMissingValuesAndKeepsItsPrecisionFarFromZero) {
  Mean mean;
  mean.add(std::nullopt);
  EXPECT_EQ(mean.value(), std::nullopt);
  mean.add(1e9 + 1);
  EXPECT_EQ(mean.standard_error(), std::nullopt);
  for (const double value : {2, 6}) mean.add(1e9 + value);
  EXPECT_EQ(mean.value(), 1e9 + 3);
  // By hand: the variance is (4 + 1 + 9) / 2.
  EXPECT_NEAR(mean.standard_error().value(), std::sqrt(7.0 / 3), 1e-9);
}

}  // namespace
}  // namespace limen::test
