#include "analysis/statistics/group.h"

#include <gtest/gtest.h>

namespace limen::test {
namespace {

// The expected values are from R's anova.mlm, t.test and power.t.test.

TEST(Group, MatchesRsRepeatedMeasuresAnova) {
  const Anova anova =
      repeated_measures_anova({{8, 7, 1}, {9, 5, 2}, {6, 2, 3}, {5, 3, 1}, {8, 4, 5}}).value();
  EXPECT_NEAR(anova.f, 11.83893, 1e-5);
  EXPECT_NEAR(anova.p, 0.0040675887, 1e-9);
  EXPECT_NEAR(anova.epsilon, 0.6133, 5e-5);
  EXPECT_NEAR(anova.corrected_p, 0.01706078, 1e-8);
}

TEST(Group, MatchesRsTTest) {
  const TTest test = t_test(std::vector<double>{1, 4, 4, 2, 4}).value();
  EXPECT_NEAR(test.t, 4.7434165, 1e-7);
  EXPECT_NEAR(test.p, 0.009014481, 1e-9);
}

TEST(Group, GivesNoTestWhereNothingVaries) {
  EXPECT_FALSE(t_test(std::vector<double>{0.1, 0.1, 0.1}));
  EXPECT_FALSE(t_test(std::vector<double>{2}));
  EXPECT_FALSE(repeated_measures_anova({{0.1, 0.2}, {0.2, 0.3}}));
}

TEST(Group, NeedsTheObserversThatRsPowerAnalysisDoes) {
  EXPECT_EQ(observers_needed(std::vector{-0.5, 0.5, 1.5}), 34);
  EXPECT_EQ(observers_needed(std::vector{1.0, 2.0, 3.0}), 5);
  EXPECT_EQ(observers_needed(std::vector{-1.0, -2.0, -3.0}), std::nullopt);
}

}  // namespace
}  // namespace limen::test
