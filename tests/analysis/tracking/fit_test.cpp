#include "analysis/tracking/fit.h"

#include <cmath>

#include "tests/support/property.h"
#include "tests/support/tracking.h"

namespace limen::test {
namespace {

using namespace tracking;

TEST(TrackingTable, AgreesWithSimulationBetweenItsNodes) {
  for (const Condition& condition : {blocked(4, 2, {38}), blocked(3, 1)}) {
    const Simulation simulation{condition};
    // One seed for both leaves only the error of interpolation, and what little noise remains.
    const Table table({simulation, {2, 30}, {5, 60}, 262'144, 1});
    const std::vector<double>& axis = deviation_axis(condition);
    for_all([&] {
      const double sigma = between(2, 30);
      const double position = between(5, 60);
      const double deviation = axis.size() > 1 ? between(0, 120) : 38;
      std::vector<float> sums(axis.size());
      table.add(1, std::log(sigma), std::log(position), sums);
      const double direct =
          simulate(simulation, {{&sigma, 1}, {&deviation, 1}, position, 262'144, 1}).front();
      RC_ASSERT(std::abs(AxisPlace(axis, deviation).in(sums)-direct) < 0.002);
    });
  }
}

/// Sums of `slots` over a fine grid, from its formula for one target.
struct SlotsOnAGrid {
  double mass = 0, sigma = 0, capacity = 0, lapse = 0;
  /// Of the inverse chances of a right and of a wrong answer, in each cell.
  std::vector<std::array<double, 2>> inverses;

  explicit SlotsOnAGrid(const std::vector<Cell>& cells) : inverses(cells.size()) {
    for (int slots = 1; slots <= 8; ++slots) {
      for (int row = 0; row < 300; ++row) {
        for (int column = 0; column < 200; ++column)
          add(cells, slots, 0.5 * std::pow(120, (row + 0.5) / 300), (column + 0.5) / 400);
      }
    }
  }

  void add(const std::vector<Cell>& cells, int slots, double noise, double rate) {
    std::vector<double> chances;
    double weight = std::pow(1 - rate, 19);
    for (const Cell& cell : cells) {
      const auto [level, yes, trials] = cell.counts.front();
      const double attended = std::min(slots, cell.condition.set_size);
      const double edge = std::erf(level / (noise * std::sqrt(2 * attended))) / 2;
      const double p =
          chances.emplace_back(0.5 + (1 - rate) * edge * attended / cell.condition.set_size);
      weight *= std::pow(2 * p, yes) * std::pow(2 - 2 * p, trials - yes);
    }
    mass += weight;
    sigma += weight * noise;
    capacity += weight * slots;
    lapse += weight * rate;
    for (std::size_t index = 0; index < cells.size(); ++index) {
      inverses[index][0] += weight / chances[index];
      inverses[index][1] += weight / (1 - chances[index]);
    }
  }
};

TEST(TrackingFit, MatchesAPosteriorAndAnExactLooSummedOnAGrid) {
  std::vector<Cell> cells;
  for (const auto& [dots, deviation, yes] :
       {std::tuple{1, 19.0, 36}, {2, 19.0, 33}, {4, 38.0, 35}, {6, 76.0, 31}, {8, 38.0, 29}})
    cells.push_back({blocked(dots, 1, {deviation}), 0, {{deviation, yes, 40}}});
  Tables tables;
  const FitSummary found(fit({.model = tracker("slots").model, .cells = cells}, {}, tables));
  EXPECT_TRUE(found.diagnostics.pass());
  const SlotsOnAGrid grid(cells);
  const std::array sums{grid.sigma, grid.capacity, grid.lapse};
  for (std::size_t index = 0; index < sums.size(); ++index) {
    const Marginal& marginal = found.parameters.at(index);
    EXPECT_NEAR(marginal.mean, sums.at(index) / grid.mass,
                3.5 * marginal.sd / std::sqrt(marginal.diagnostics.ess_bulk));
  }
  double elpd = 0;
  for (std::size_t index = 0; index < cells.size(); ++index) {
    const int yes = cells[index].counts.front().yes;
    elpd += yes * std::log(grid.mass / grid.inverses[index][0]) +
            (40 - yes) * std::log(grid.mass / grid.inverses[index][1]);
  }
  EXPECT_NEAR(Loo(found.scores).elpd, elpd, 0.15);
}

TEST(TrackingFit, FindsAFreeExponentAndASigmaForEachSpeed) {
  Observer truth = tracker("constrained");
  truth.parameters.exponent = 0.7;
  Problem problem{.model = truth.model, .prior = {.exponent = Interval{0, 1}}, .speeds = 2};
  for (const std::size_t speed : {0, 1}) {
    truth.parameters.sigma = speed == 0 ? 11 : 4;
    for (const int dots : {1, 2, 4}) {
      for (const double deviation : {8, 30}) {
        const Condition condition = blocked(dots, 1, {deviation});
        const auto yes = static_cast<int>(std::lround(900 * accuracy(truth, condition, deviation)));
        problem.cells.push_back({condition, speed, {{deviation, yes, 900}}});
      }
    }
  }
  Tables tables;
  const FitSummary found(fit(problem, {}, tables));
  EXPECT_TRUE(found.diagnostics.pass());
  EXPECT_NEAR(found.parameters.at(0).mean, 11, 0.4);
  EXPECT_NEAR(found.parameters.at(1).mean, 4, 0.2);
  EXPECT_NEAR(found.parameters.at(3).mean, 0.7, 0.06);
}

}  // namespace
}  // namespace limen::test
