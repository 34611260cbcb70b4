// The expected values are from R's posterior 1.4.0 and loo 2.5.1, on the same numbers:
// x <- (48271 * x) %% 2147483647 from x = 1, each divided by the modulus.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "analysis/inference/bootstrap.h"
#include "analysis/inference/diagnostics.h"
#include "analysis/inference/loo.h"

namespace limen::test {
namespace {

std::vector<double> uniforms(std::size_t count) {
  std::minstd_rand bits;  // R has the same sequence.
  std::vector<double> values(count);
  for (double& value : values) value = static_cast<double>(bits()) / std::minstd_rand::modulus;
  return values;
}

/// Four AR(1) chains of 501 draws, with the last one shifted.
std::vector<double> chains(double correlation, double shift) {
  std::vector<double> draws = uniforms(2004);
  for (std::size_t at = 0; at < draws.size(); ++at)
    draws[at] += (at % 501 > 0 ? correlation * draws[at - 1] : 0) - 0.5;
  for (std::size_t at = 1503; at < draws.size(); ++at) draws[at] += shift;
  return draws;
}

void expect_diagnostics(const std::vector<double>& draws, Diagnostics expected) {
  const Diagnostics found = diagnose(draws, 4);
  EXPECT_NEAR(found.rhat, expected.rhat, 1e-7);
  EXPECT_NEAR(found.ess_bulk, expected.ess_bulk, 1e-4);
  EXPECT_NEAR(found.ess_tail, expected.ess_tail, 1e-4);
}

TEST(Diagnostics, MatchRsPosterior) {
  expect_diagnostics(chains(0.8, 0), {1.012903448, 225.0425071, 487.654544});
  expect_diagnostics(chains(0.3, 0.3), {1.103424931, 27.28143114, 38.16465459});
  expect_diagnostics(chains(-0.6, 0), {1.002433457, 6602.059991, 1694.674824});
  std::vector<double> tied = chains(0.95, 0);
  for (double& draw : tied) draw = std::round(3 * draw);
  expect_diagnostics(tied, {1.06857999, 68.86937994, 114.5224574});
}

TEST(Diagnostics, FailChainsThatNeverMove) {
  EXPECT_FALSE(diagnose(std::vector<double>(2000, 1), 4).pass());
}

TEST(Loo, MatchesRsLoo) {
  const std::vector<double> draws = uniforms(3000);
  std::vector<LeftOut> scores;
  for (const double power : {0.1, 0.5, 1.1}) {
    std::vector<float> chances(1000);
    for (std::size_t draw = 0; draw < 1000; ++draw)
      chances[draw] = static_cast<float>(std::pow(draws[1000 * scores.size() + draw], power));
    scores.push_back(leave_out(chances));
  }
  const std::array<LeftOut, 3> expected{{{-0.1069687736, 0, 0.2532973333},
                                         {-0.7161695612, 0, 0.6183632277},
                                         {-2.5627372056, 0, 0.9480067252}}};
  for (std::size_t index = 0; index < 3; ++index) {
    EXPECT_NEAR(scores[index].elpd, expected[index].elpd, 1e-6);
    EXPECT_NEAR(scores[index].pareto_k, expected[index].pareto_k, 1e-5);
  }
  const Loo loo(scores);
  EXPECT_NEAR(loo.standard_error, 2.214919441, 1e-5);
  EXPECT_NEAR(loo.effective_parameters, 2.135318113, 1e-5);
  EXPECT_EQ(loo.unreliable, 1);
}

TEST(Loo, TakesAChanceThatNoDrawAlters) {
  std::vector<float> chances(1000, 0.25);
  const LeftOut score = leave_out(chances);
  EXPECT_NEAR(score.elpd, std::log(0.25), 1e-12);
  EXPECT_EQ(score.pareto_k, 0);
}

TEST(Bootstrap, GivesTheQuantilesOfABinomialMean) {
  // By hand: Binomial(10, 0.5) reaches 1.1% at 1, 5.5% at 2, 94.5% at 7 and 98.9% at 8.
  const Estimate mean = bootstrap_mean(std::vector<double>{0, 0, 0, 0, 0, 1, 1, 1, 1, 1}, 1);
  EXPECT_DOUBLE_EQ(mean.low, 0.2);
  EXPECT_DOUBLE_EQ(mean.median, 0.5);
  EXPECT_DOUBLE_EQ(mean.high, 0.8);
}

}  // namespace
}  // namespace limen::test
