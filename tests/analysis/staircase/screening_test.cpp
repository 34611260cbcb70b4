#include "analysis/staircase/screening.h"

#include <gtest/gtest.h>

namespace limen::test {
namespace {

TEST(Screening, ProposesTheWidestGapAmongSuitableLevels) {
  // The first has the widest gap but is not clear of chance, and the last's SDs overlap.
  const std::vector<CurvePoint> valid{
      {1, 0.75, 0.02}, {2, 0.70, 0.02}, {3, 0.78, 0.02}, {4, 0.79, 0.02}};
  const std::vector<CurvePoint> invalid{
      {1, 0.52, 0.03}, {2, 0.60, 0.03}, {3, 0.62, 0.03}, {4, 0.75, 0.03}};
  const Screening screening = screen(valid, invalid, {});
  EXPECT_EQ(screening.suitable, (std::vector{false, true, true, false}));
  EXPECT_EQ(screening.proposal, 2);
  EXPECT_EQ(screen(valid, invalid, {.chance_margin = 0.5}).proposal, 0);
  EXPECT_EQ(screen(valid, invalid, {.gap_margin = 4}).proposal, std::nullopt);
}

}  // namespace
}  // namespace limen::test
