#include "analysis/inference/tempering.h"

#include <gtest/gtest.h>

#include <cmath>

#include "analysis/statistics/mean.h"

namespace limen::test {
namespace {

Sample sample_of(const LogLikelihood& likelihood, std::size_t dimensions) {
  Sample sample = sample_by_tempering([&] { return likelihood; }, dimensions, {});
  EXPECT_TRUE(sample.converged());
  return sample;
}

TEST(Tempering, FollowsANarrowRidge) {
  const Sample sample = sample_of(
      [](std::span<const double> at) {
        return -(std::pow((at[0] - 0.4) / 0.05, 2) + std::pow((at[1] - at[0]) / 1e-4, 2)) / 2;
      },
      3);
  Mean along;
  Mean across;
  Mean free;
  for (std::size_t draw = 0; draw < sample.transitions.size(); ++draw) {
    along.add(sample.draws[0][draw]);
    across.add(sample.draws[1][draw] - sample.draws[0][draw]);
    free.add(sample.draws[2][draw]);
  }
  EXPECT_NEAR(along.value().value_or(0), 0.4, 0.005);
  EXPECT_NEAR(along.sd(), 0.05, 0.004);
  EXPECT_NEAR(across.sd(), 1e-4, 8e-6);
  EXPECT_NEAR(free.sd(), std::sqrt(1.0 / 12), 0.015);
}

TEST(Tempering, WeighsSeparateModes) {
  // The second is as high and three times as wide, so it has three quarters of the mass.
  const Sample sample = sample_of(
      [](std::span<const double> at) {
        return -std::pow(at[0] < 0.5 ? (at[0] - 0.2) / 0.002 : (at[0] - 0.8) / 0.006, 2) / 2;
      },
      1);
  Mean upper;
  for (const double draw : sample.draws[0]) upper.add(draw > 0.5 ? 1 : 0);
  EXPECT_NEAR(upper.value().value_or(0), 0.75, 0.04);
}

}  // namespace
}  // namespace limen::test
