#include "analysis/psychometric/fit.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "analysis/inference/importance.h"

namespace limen::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

const PsychometricFunction* function_named(std::string_view name) {
  return &*std::ranges::find(psychometric_functions(), name, &PsychometricFunction::name);
}

GroupResult fit_one(const PsychometricRequest& request, const Counts& counts) {
  return fit_curves(request, {&counts, 1}).front();
}

/// With an overdispersion, each block's chance is drawn from a beta distribution.
std::vector<Counts> observers(const Curve& truth, const std::vector<double>& levels, int trials,
                              int count, double correlation = 0) {
  std::mt19937_64 bits(1);
  std::vector<Counts> groups(count);
  for (Counts& counts : groups) {
    for (const double level : levels) {
      double p = truth.chance_at(level);
      if (correlation > 0) {
        const double yes = std::gamma_distribution(p * (1 / correlation - 1))(bits);
        p = yes / (yes + std::gamma_distribution((1 - p) * (1 / correlation - 1))(bits));
      }
      counts.push_back({level, std::binomial_distribution(trials, p)(bits), trials});
    }
  }
  return groups;
}

/// In percent of all observers: one who gets no number counts as a miss.
double coverage(const PsychometricRequest& request, const std::vector<Counts>& groups,
                double truth) {
  const auto covered =
      std::ranges::count_if(fit_curves(request, groups), [&](const GroupResult& result) {
        return result.fit && result.fit->thresholds.front().level.posterior.low <= truth &&
               truth <= result.fit->thresholds.front().level.posterior.high;
      });
  return 100 * static_cast<double>(covered) / static_cast<double>(groups.size());
}

const std::vector<double> nine_levels{-2, -1.5, -1, -0.5, 0, 0.5, 1, 1.5, 2};

TEST(PsychometricFit, CoversTheTrueThresholdOfAThousandObservers) {
  const PsychometricFunction* normal = function_named("normal");
  EXPECT_NEAR(coverage({{normal, 0, 0}}, observers({normal, 0.2, 1}, nine_levels, 30, 1000), 0.2),
              95, 2);
  const Curve forced_choice{function_named("weibull"), 0.1, 3, 0.5, 0.02};
  // By hand: 0.1 * (-ln(1 - 0.3 / 0.48))^(1/3).
  EXPECT_NEAR(
      coverage({{forced_choice.function, 0.5}, {0.8}},
               observers(forced_choice, {0.03, 0.05, 0.07, 0.09, 0.11, 0.14, 0.18, 0.25}, 40, 1000),
               0.09936),
      95, 2);
}

TEST(LongPsychometricFit, CoversWithFreeAsymptotesAndWithOverdispersion) {
  const PsychometricFunction* logistic = function_named("logistic");
  EXPECT_NEAR(coverage({{logistic}, {0.5}},
                       observers({logistic, 0, 0.4, 0.03, 0.03}, nine_levels, 40, 1000), 0),
              95, 2);
  // Overdispersion takes many blocks to show. With these, binomial intervals would cover about 70%.
  std::vector<double> blocks;
  for (int repeat = 0; repeat < 5; ++repeat)
    blocks.insert(blocks.end(), nine_levels.begin(), nine_levels.end());
  EXPECT_NEAR(
      coverage({{logistic, 0, 0}}, observers({logistic, 0, 0.7}, blocks, 50, 1000, 0.05), 0), 95,
      2);
}

TEST(PsychometricFit, StartsFromAsymptotesFixedInsideTheData) {
  const CurveFit fit =
      fit_one({{function_named("normal"), 0.1, 0.1}},
              {{-4, 118, 1000}, {-2, 227, 1000}, {0, 500, 1000}, {2, 773, 1000}, {4, 882, 1000}})
          .fit.value();
  EXPECT_NEAR(fit.curve.location, 0, 0.02);
  EXPECT_NEAR(fit.curve.spread, 2, 0.02);
  EXPECT_THAT(fit.warnings, testing::IsEmpty());
}

TEST(PsychometricFit, RecoversEveryFunctionAndBothRatesFromExactCounts) {
  for (const PsychometricFunction& function : psychometric_functions()) {
    const Curve truth{&function, 30, 0.6, 0.25, 0.04};
    Counts counts;
    for (const double share : {0.0001, 0.02, 0.2, 0.5, 0.8, 0.98, 0.9999}) {
      counts.push_back({truth.level_of_share(share),
                        static_cast<int>(std::lround(1e6 * (0.25 + 0.71 * share))), 1'000'000});
    }
    const Curve found = fit_one({{&function}}, counts).fit.value().curve;
    EXPECT_NEAR(found.location, 30, 0.003) << function.name;
    EXPECT_NEAR(found.spread, 0.6, 0.001) << function.name;
    EXPECT_NEAR(found.guess, 0.25, 1e-4) << function.name;
    EXPECT_NEAR(found.lapse, 0.04, 1e-4) << function.name;
  }
}

TEST(PsychometricFit, IsNotSwayedByOneFarEasyLevel) {
  const PsychometricRequest request{{function_named("normal"), 0.5, 0}};
  Counts counts{
      {0.002, 51, 100}, {0.004, 58, 100}, {0.006, 75, 100}, {0.008, 92, 100}, {0.01, 99, 100}};
  const CurveFit near = fit_one(request, counts).fit.value();
  counts.push_back({1, 100, 100});
  const CurveFit far = fit_one(request, counts).fit.value();
  EXPECT_NEAR(far.curve.spread / near.curve.spread, 1, 1e-3);
  EXPECT_NEAR(far.parameters[0].posterior.low / near.parameters[0].posterior.low, 1, 0.02);
  EXPECT_NEAR(far.parameters[0].posterior.high / near.parameters[0].posterior.high, 1, 0.02);
}

TEST(PsychometricFit, GivesNoNumberWhereTheDataFixNoThreshold) {
  for (const auto& [counts, cause] :
       {std::pair{Counts{{1, 20, 20}, {2, 20, 20}, {3, 20, 20}, {4, 20, 20}, {5, 20, 20}},
                  "every response is yes"},
        {{{1, 5, 20}, {1, 15, 20}}, "one level"},
        {{{1, 19, 20}, {2, 15, 20}, {3, 10, 20}}, "fall as the level rises"},
        {{{1, 14, 20}, {2, 15, 20}, {3, 15, 20}}, "do not clearly rise"},
        {{{1, 0, 20}, {2, 4, 20}, {3, 9, 20}}, "do not clearly rise"}}) {
    const GroupResult result = fit_one({{function_named("normal"), 0.5, 0}}, counts);
    EXPECT_FALSE(result.fit);
    EXPECT_THAT(result.cause, HasSubstr(cause));
  }
}

TEST(PsychometricFit, WarnsOfAnEstimateOutsideTheLevelsOrOfAStep) {
  const PsychometricRequest request{{function_named("normal"), 0, 0}};
  EXPECT_THAT(fit_one(request, {{1, 1, 50}, {2, 5, 50}, {3, 15, 50}}).fit.value().warnings,
              Contains("a threshold is outside the tested levels"));
  const CurveFit step =
      fit_one(request, {{1, 0, 20}, {2, 0, 20}, {3, 20, 20}, {4, 20, 20}}).fit.value();
  EXPECT_THAT(step.warnings, Contains(HasSubstr("do not fix its steepness")));
  EXPECT_NEAR(step.thresholds.front().level.posterior.median, 2.5, 0.05);
}

TEST(PsychometricFit, TestsADifferenceAtItsStatedLevel) {
  const PsychometricModel model{function_named("normal"), 0, 0};
  const std::vector<Counts> groups = observers({model.function, 0, 1}, nine_levels, 30, 600);
  int alarms = 0;
  int bad_fits = 0;
  for (std::size_t pair = 0; pair < groups.size(); pair += 2)
    alarms += test_differences(model, {&groups[pair], 2}).front().test.p < 0.1 ? 1 : 0;
  for (const Counts& counts : groups)
    bad_fits += goodness_of_fit(counts, {model.function, 0, 1}, 0).value().p < 0.1 ? 1 : 0;
  // Three standard errors.
  EXPECT_NEAR(alarms, 30, 16);
  EXPECT_NEAR(bad_fits, 60, 22);
}

TEST(BetaBinomial, MatchesProbabilitiesWorkedByHand) {
  const Curve even{function_named("normal"), 0, 1};
  // A correlation of 1/3 is Beta(1, 1), under which one sequence of k in n has chance k!(n − k)!/(n
  // + 1)!.
  EXPECT_NEAR(log_likelihood({{0, 1, 3}}, even, 1.0 / 3), std::log(2.0 / 24), 1e-12);
  EXPECT_NEAR(log_likelihood({{0, 1, 40}}, even, 1.0 / 3), -std::log(40 * 41), 1e-10);
  EXPECT_NEAR(log_likelihood({{0, 15, 40}}, even, 0), 40 * std::log(0.5), 1e-12);
}

TEST(ImportanceSampling, FindsTheQuantilesOfASkewedDensityFarFromItsStart) {
  // x is the log of an exponential, and y is normal about x + 5 with SD 0.05.
  const WeightedPoints found = sample_by_importance(
      [](std::span<const double> p) {
        return p[0] - std::exp(p[0]) - std::pow((p[1] - p[0] - 5) / 0.05, 2) / 2;
      },
      {3, 0}, {1, 1});
  std::vector<double> values;
  for (const std::vector<double>& point : found.points) values.push_back(std::exp(point[0]));
  const Estimate quantiles = weighted_quantiles(values, found.weights);
  EXPECT_NEAR(quantiles.low, 0.02532, 0.002);
  EXPECT_NEAR(quantiles.median, 0.69315, 0.01);
  EXPECT_NEAR(quantiles.high, 3.68888, 0.05);
}

}  // namespace
}  // namespace limen::test
