#include "analysis/inference/sampler.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "analysis/inference/chain.h"
#include "analysis/inference/tape.h"

namespace limen::test {
namespace {

using Formula = std::function<Traced(const std::vector<Traced>&)>;

class ByFormula : public Density {
 public:
  ByFormula(Formula formula, std::vector<Interval> walls)
      : formula_(std::move(formula)), walls_(std::move(walls)) {}

  [[nodiscard]] std::vector<Interval> walls() const override { return walls_; }
  [[nodiscard]] std::vector<Interval> starts() const override {
    std::vector<Interval> starts = walls_;
    for (Interval& range : starts) range = {std::max(range.low, -10.0), std::min(range.high, 10.0)};
    return starts;
  }
  double log_density(std::span<const double> point, std::span<double> gradient) override {
    Tape tape;
    std::vector<Traced> inputs;
    for (const double value : point) inputs.push_back(tape.input(value));
    const Traced result = formula_(inputs);
    tape.include(result, 1);
    tape.propagate();
    std::ranges::transform(inputs, gradient.begin(),
                           [&](const Traced& input) { return tape.derivative(input); });
    return result.value;
  }
  void report(std::span<const double> point, std::span<double> values) override {
    std::ranges::copy(point, values.begin());
  }

 private:
  Formula formula_;
  std::vector<Interval> walls_;
};

Sample sample_of(const Formula& formula, const std::vector<Interval>& walls,
                 const SamplerSettings& settings) {
  return sample([&] { return std::make_unique<ByFormula>(formula, walls); }, settings);
}

/// Over 20 seeds, each worth 400 draws or more, so that a share is known to 0.006 at worst.
void expect_shares_below(const Formula& formula, const std::vector<Interval>& walls,
                         std::size_t axis, const std::vector<std::pair<double, double>>& known) {
  constexpr int seeds = 20;
  std::vector<double> shares(known.size());
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const Sample drawn = sample_of(formula, walls, {.seed = seed});
    EXPECT_TRUE(drawn.converged());
    const std::vector<double>& draws = drawn.draws[axis];
    for (std::size_t index = 0; index < known.size(); ++index) {
      const auto below =
          std::ranges::count_if(draws, [&](double draw) { return draw < known[index].first; });
      shares[index] += static_cast<double>(below) / static_cast<double>(draws.size()) / seeds;
    }
  }
  for (std::size_t index = 0; index < known.size(); ++index) {
    const double share = known[index].second;
    EXPECT_NEAR(shares[index], share, 3.5 * std::sqrt(share * (1 - share) / (400 * seeds)));
  }
}

Traced normal(const Traced& x, const Traced& mean, double sd) {
  return -0.5 / (sd * sd) * (x - mean) * (x - mean);
}

Traced funnel(const std::vector<Traced>& x) {
  return normal(x[0], 0, 1) + normal(x[1] / exp(x[0]), 0, 1) - x[0];
}

TEST(Chain, KeepsTheDistributionThroughIllFittingRegionsJumpsAndBounces) {
  const Regions regions{{Eigen::Vector2d(-1, 0), Eigen::Matrix2d{{1, 0.05}, {0.05, 0.02}}, 0.6},
                        {Eigen::Vector2d(1, 1), Eigen::Matrix2d{{1, -1}, {-1, 6}}, 0.4}};
  Chain chain(std::make_unique<ByFormula>(funnel, std::vector<Interval>{{-3, 0.5}, {.low = 0}}), 1);
  chain.move_to(chain.state_at(Eigen::Vector2d(0, 1)));
  constexpr int draws = 200'000;
  double neck = 0;
  double outer = 0;
  for (int draw = 0; draw < draws; ++draw) {
    chain.advance(regions, chain.jump(regions, chain.choose_region(regions)), 0.4, 4);
    neck += chain.state().point[0] < -2 ? 1.0 / draws : 0;
    outer += chain.state().point[1] > std::exp(chain.state().point[0]) ? 1.0 / draws : 0;
  }
  // By hand: (Φ(−2) − Φ(−3)) / (Φ(0.5) − Φ(−3)), and 2Φ(−1).
  EXPECT_NEAR(neck, 0.03101, 0.002);
  EXPECT_NEAR(outer, 0.31731, 0.005);
}

TEST(Sampler, DrawsANormalWhoseScalesDifferAThousandfold) {
  // The last is the sum of steps with SDs 30, 0.03 and 40.
  const Formula formula = [](const auto& x) {
    return normal(x[0], 0, 30) + normal(x[1], x[0], 0.03) + normal(x[2], x[1], 40);
  };
  expect_shares_below(formula, std::vector<Interval>(3), 2,
                      {{-100, 0.02275}, {0, 0.5}, {50, 0.84134}});
}

TEST(Sampler, BouncesOffWallsWithoutBias) {
  // x is exponential, y follows it, and z is uniform.
  const Formula formula = [](const auto& x) { return normal(x[1], x[0], 0.3) - x[0]; };
  const std::vector<Interval> walls{{.low = 0}, {}, {2, 3}};
  expect_shares_below(formula, walls, 0, {{0.05, 0.04877}, {1, 0.63212}, {3, 0.95021}});
  expect_shares_below(formula, walls, 2, {{2.05, 0.05}, {2.7, 0.7}});
}

TEST(Sampler, WeighsTwoFarModesOfDifferentWidths) {
  // 30% of the mass has SD 0.5 about -4, and the rest SD 1 about 4.
  const Formula formula = [](const auto& x) {
    const Traced narrow = normal(x[0], -4, 0.5) + normal(x[1], -4, 0.5) + std::log(0.3 / 0.25);
    const Traced wide = normal(x[0], 4, 1) + normal(x[1], 4, 1) + std::log(0.7);
    const double top = std::max(narrow.value, wide.value);
    return log(exp(narrow - top) + exp(wide - top)) + top;
  };
  expect_shares_below(formula, std::vector<Interval>(2), 0, {{-4, 0.15}, {0, 0.3}, {4, 0.65}});
}

TEST(Sampler, ReachesTheNeckOfAFunnel) {
  expect_shares_below(funnel, {{-6, 6}, {}}, 0, {{-2, 0.02275}, {0, 0.5}});
}

TEST(Sampler, SaysSoWhenItRunsOutOfGradients) {
  const Formula ring = [](const auto& x) { return normal(x[0] * x[0] + x[1] * x[1], 25, 0.005); };
  EXPECT_FALSE(sample_of(ring, std::vector<Interval>(2), {.most_gradients = 1000}).converged());
}

}  // namespace
}  // namespace limen::test
