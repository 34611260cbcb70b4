#include "analysis/category/likelihood.h"

#include <hwy/targets.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/category/posterior.h"
#include "analysis/category/prediction.h"
#include "analysis/psychometric/function.h"
#include "analysis/statistics/normal.h"
#include "app/data/category_data.h"
#include "tests/support/files.h"
#include "tests/support/observers.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

std::vector<CategoryTrial> typical_trials(int count) {
  std::mt19937_64 bits(1);
  return acted_trials(category_model("linear").typical, 1, count, bits);
}

TEST(CategoryLikelihood, MatchesAChoiceWorkedByHand) {
  // At 45 deg the noise is 10 + 5, so the boundary is 30 + 2 * 15: Φ(1) − Φ(−7).
  EXPECT_NEAR(
      response_chances(category_model("linear"), {1, 2}, {{10}, 5, {30}, {2}}, 0, 45, {}).front(),
      0.841344746, 2e-7);
}

TEST(CategoryLikelihood, KeepsItsRelativePrecisionFarIntoTheTails) {
  for_all([] {
    const double tilt = between(0, 14);
    const std::vector<double> chances =
        response_chances(category_model("fixed"), {1, 2}, {{1}, 0, {7}}, 0, tilt, {});
    RC_ASSERT(std::abs(chances[0] / normal_cdf(7 - tilt) - 1) < 2e-5);
    RC_ASSERT(std::abs(chances[1] / (normal_cdf(tilt - 7) + normal_cdf(-tilt - 7)) - 1) < 2e-5);
  });
}

TEST(CategoryLikelihood, GivesChancesThatSumToOne) {
  for_all([] {
    for (const CategoryModel& model : category_models()) {
      CategoryParameters observer = model.typical;
      observer.sigma[0] = std::exp(between(-2, 5));
      observer.psi = between(0, 30);
      observer.lapse_repeat = between(0, 0.4);
      const std::vector<double> chances =
          response_chances(model, {3, model.can_give(8) ? 8 : 2}, observer, 0, between(-60, 60),
                           whole_between(0, 1));
      RC_ASSERT(std::abs(std::reduce(chances.begin(), chances.end()) - 1) < 1e-5);
    }
  });
}

TEST(BayesRule, MatchesTheClosedFormWithEvenNoiseAndNoDecisionNoise) {
  for_all([] {
    const double sigma = std::exp(between(-1, 4));
    const double boundary = between(0.5, 2) * std::hypot(sigma, 3);
    const double narrow = sigma * sigma + 4;
    const double wide = sigma * sigma + 100;
    const double d =
        std::log(wide / narrow) / 2 - boundary * boundary * (wide - narrow) / (2 * narrow * wide);
    const double tilt = std::min(40.0, between(0, 2) * boundary);
    const double found =
        response_chances(category_model("bayes"), {1, 2, {2, 10}},
                         {.sigma = {sigma}, .k = {d}, .sigma_d = 1e-6}, 0, tilt, {})
            .front();
    RC_ASSERT(std::abs(found - normal_cdf((boundary - tilt) / sigma) +
                       normal_cdf((-boundary - tilt) / sigma)) < 1e-3);
  });
}

TEST(BayesRule, StaysRightAtTheEdgesOfThePrior) {
  SKIP_WITHOUT(published_data("denison2018.csv"));
  const CategoryData data = category_data(
      read_responses({published_data("denison2018.csv")}, {Reading::Purpose::fit}), {}, {{"1"}});
  CategoryLikelihood likelihood(category_model("bayes"), {}, data.observers.front().trials);
  const auto at = [&](std::vector<double> sigma, double psi, double sigma_d) {
    return likelihood.log_likelihood({std::move(sigma),
                                      psi,
                                      {0.9, 0.6, 0.3, 0, -0.5, -1.5, -4},
                                      {},
                                      sigma_d,
                                      0,
                                      0.004,
                                      0.002,
                                      0.03,
                                      0.02});
  };
  // From NumPy, in doubles, on grids of 6,000 orientations and 20,000 measurements.
  EXPECT_NEAR(at({0.05, 3, 30}, 11, 0.3), -5047.696, 0.1);
  EXPECT_NEAR(at({0.05, 3, 30}, 11, 0.001), -5839.896, 0.5);
  EXPECT_NEAR(at({0.5, 1, 140}, 0, 0.1), -7635.824, 0.1);
  EXPECT_NEAR(at({0.02, 1, 8}, 29, 3), -5232.173, 0.1);
}

TEST(CategoryLikelihood, IsTheSameOnEveryInstructionSetAndAddsUpOverRaggedParts) {
  const std::vector<CategoryTrial> trials = typical_trials(12'345);
  for (const char* name : {"quadratic", "bayes"}) {
    const CategoryModel& model = category_model(name);
    const auto of = [&](std::ptrdiff_t first, std::ptrdiff_t end) {
      return CategoryLikelihood(model, {}, {trials.begin() + first, trials.begin() + end})
          .log_likelihood(model.typical);
    };
    const double whole = of(0, 12'345);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_NEAR(of(0, 12'345), whole, 0.01) << hwy::TargetName(target);
    }
    hwy::SetSupportedTargetsForTest(0);
    EXPECT_NEAR(of(0, 1) + of(1, 18) + of(18, 12'345), whole, 0.01);
  }
}

TEST(CategoryPosterior, HasTheGradientThatFiniteDifferencesGive) {
  std::vector<CategoryTrial> choices = typical_trials(300);
  for (CategoryTrial& trial : choices) trial.response /= 4;
  for (const CategoryModel& model : category_models()) {
    for (const CategoryDesign design : {CategoryDesign{3, 8}, CategoryDesign{3, 2}}) {
      if (!model.can_give(design.responses)) continue;
      const auto density =
          category_posterior(model, design, default_prior(model, design),
                             design.responses == 2 ? choices : typical_trials(300));
      const std::vector<Interval> starts = density->starts();
      std::vector<double> point(starts.size());
      for (std::size_t axis = 0; axis < point.size(); ++axis)
        point[axis] = std::lerp(starts[axis].low, starts[axis].high,
                                0.45 + 0.1 * static_cast<double>(axis % 3));
      std::vector<double> gradient(point.size());
      std::vector<double> ignored(point.size());
      density->log_density(point, gradient);
      for (std::size_t axis = 0; axis < point.size(); ++axis) {
        const double step = 0.01 * (starts[axis].high - starts[axis].low);
        const auto at = [&](double shift) {
          std::vector<double> moved = point;
          moved[axis] += shift;
          return density->log_density(moved, ignored);
        };
        // Sums of floats are good to about 2e-4 here.
        EXPECT_NEAR((8 * (at(step) - at(-step)) - at(2 * step) + at(-2 * step)) / 12,
                    gradient[axis] * step, 3e-4 + 0.005 * std::abs(gradient[axis] * step))
            << model.name << ' ' << model.parameter_names(design)[axis];
      }
    }
  }
}

TEST(Prediction, AgreesWithAnObserverActedOut) {
  CategoryParameters observer = category_model("quadratic").typical;
  observer.lapse_repeat = 0.3;
  observer.lapse_confidence = 0.1;
  observer.lapse_1 = 0.05;
  std::mt19937_64 bits(1);
  // The acted conditions come in a cycle, which ties each repeat to one, so only totals compare.
  std::array<double, 8> shares{};
  for (const CategoryTrial& trial : acted_trials(observer, 2, 600'000, bits))
    shares[trial.response] += 1.0 / 600'000;
  const auto expected =
      expected_responses(category_model("quadratic"), {}, observer, {{{0, 3}, {0, 12}}}, {1, 1, 1});
  for (std::size_t r = 0; r < 8; ++r) {
    EXPECT_NEAR(
        (expected[0].responses[r] + expected[1].responses[r] + expected[2].responses[r]) / 3,
        shares[r], 0.003);
  }
}

TEST(Prediction, GivesTheAccuracyWorkedByHand) {
  // With noise 4, |x| has SDs 5 and 12.649: (2Φ(1) − 1 + 2Φ(−0.39528)) / 2.
  const auto expected =
      expected_responses(category_model("fixed"), {1, 2},
                         {.sigma = {4}, .k = {5}, .lapse_repeat = 0.1}, {{{0, 3}, {0, 12}}}, {1});
  EXPECT_NEAR(expected.front().accuracy, 0.9 * (0.682689 + 0.692633) / 2 + 0.05, 1e-5);
}

TEST(CategoryBoundaries, AreWhereEachModelsChoiceIsEvenWithLittleNoise) {
  const CategoryDesign design{1, 2};
  for (const CategoryModel& model : category_models()) {
    const CategoryParameters parameters{
        .sigma = {0.5}, .k = {model.name == "bayes" ? 0.4 : 5}, .m = {2}, .sigma_d = 0.01};
    const double boundary = boundaries_at(model, design, parameters, 0.5).at(0);
    EXPECT_NEAR(response_chances(model, design, parameters, 0, boundary, std::nullopt)[0], 0.5,
                0.005)
        << model.name;
  }
}

}  // namespace
}  // namespace limen::test
