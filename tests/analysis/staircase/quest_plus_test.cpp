#include "analysis/staircase/quest_plus.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "paradigms/input/table.h"
#include "paradigms/staircase.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using Estimates = std::map<std::string_view, ParameterEstimate>;

QuestPlan reference_plan(const std::string& name) {
  const Source file = read_yaml_source(source_file("tests/reference/staircases/" + name + ".yaml"));
  return std::get<QuestPlan>(read_lone_staircase(Setting::parse(file)).plan.method);
}

/// Expects each level of a reference trace, or one within 1e-5 nats of it.
Estimates follow_trace(const std::string& name, int trials) {
  const QuestPlan plan = reference_plan(name);
  const Grid& grid = plan.grid;
  QuestPlus staircase(plan);
  const Table trace = Table::read(source_file("tests/reference/staircase_traces.csv"),
                                  {{"case", "level", "response"}});
  int followed = 0;
  trace.for_each_row([&](const Table::Row& row) {
    if (row.text(trace.column("case")) != name) return;
    const double level = row.number(trace.column("level"));
    const auto information_at = [&, all = staircase.information()](double wanted) {
      return all[std::ranges::min_element(grid.levels, {},
                                          [&](double x) { return std::abs(x - wanted); }) -
                 grid.levels.begin()];
    };
    EXPECT_NEAR(information_at(staircase.next_level()), information_at(level), 1e-5)
        << "trial " << followed + 1;
    staircase.update(level, row.number(trace.column("response")) == 1);
    ++followed;
  });
  EXPECT_EQ(followed, trials);
  Estimates estimates;
  for (const ParameterEstimate& estimate : staircase.estimates())
    estimates[estimate.name] = estimate;
  return estimates;
}

TEST(QuestPlus, FollowsWatsonsThresholdExample) {
  const Estimates end = follow_trace("watson-threshold", 32);
  EXPECT_DOUBLE_EQ(end.at("location").mode.value(), -20);
  EXPECT_NEAR(end.at("location").mean, -20.3936, 5e-5);
}

TEST(QuestPlus, FollowsWatsonsThresholdSlopeAndLapseExample) {
  const Estimates end = follow_trace("watson-threshold-slope-lapse", 128);
  EXPECT_DOUBLE_EQ(end.at("location").mode.value(), -20);
  EXPECT_DOUBLE_EQ(end.at("slope").mode.value(), 5);
  EXPECT_DOUBLE_EQ(end.at("lapse").mode.value(), 0.04);
}

TEST(QuestPlus, FollowsWatsonsMeanSdAndLapseExample) {
  const Estimates end = follow_trace("watson-mean-sd-lapse", 128);
  EXPECT_DOUBLE_EQ(end.at("location").mode.value(), 0);
  EXPECT_DOUBLE_EQ(end.at("scale").mode.value(), 4);
  EXPECT_DOUBLE_EQ(end.at("lapse").mode.value(), 0.01);
}

TEST(QuestPlus, FollowsTheContrastStaircaseOfDenisonEtAl) {
  const Estimates end = follow_trace("denison-contrast", 20);
  EXPECT_NEAR(end.at("location").mean, -2.69353, 5e-6);
  EXPECT_NEAR(end.at("scale").mean, 0.70083, 5e-6);
  EXPECT_NEAR(end.at("lapse").mean, 0.31428, 5e-6);
}

/// QUEST+ as Watson states it, with a logistic function and an entropy for each outcome.
class ByDefinition {
 public:
  ByDefinition(const Grid& grid, std::array<bool, 4> counted) : counted_(counted) {
    for (const double location : grid.location.values) {
      for (const double scale : grid.spread.values) {
        for (const double guess : grid.guess.value().values) {
          for (const double lapse : grid.lapse.values)
            points_.push_back({location, scale, guess, lapse});
        }
      }
    }
    mass_.assign(points_.size(), 1 / static_cast<double>(points_.size()));
  }

  /// Gives the chance that the response had.
  double update(double level, bool response) {
    for (std::size_t i = 0; i < mass_.size(); ++i) {
      const auto [location, scale, guess, lapse] = points_[i];
      const double p = guess + (1 - guess - lapse) / (1 + std::exp((location - level) / scale));
      mass_[i] *= response ? p : 1 - p;
    }
    const double total = std::reduce(mass_.begin(), mass_.end());
    for (double& mass : mass_) mass /= total;
    return total;
  }

  [[nodiscard]] double information(double level) const {
    double gain = entropy();
    for (const bool response : {false, true}) {
      ByDefinition after = *this;
      const double chance = after.update(level, response);
      gain -= chance * after.entropy();
    }
    return gain;
  }

 private:
  [[nodiscard]] double entropy() const {
    std::map<std::array<double, 4>, double> cells;
    for (std::size_t i = 0; i < mass_.size(); ++i) {
      std::array<double, 4> cell = points_[i];
      for (std::size_t axis = 0; axis < 4; ++axis) cell[axis] *= counted_[axis] ? 1 : 0;
      cells[cell] += mass_[i];
    }
    double sum = 0;
    for (const auto& [cell, mass] : cells) sum -= mass > 0 ? mass * std::log(mass) : 0;
    return sum;
  }

  std::array<bool, 4> counted_;
  std::vector<std::array<double, 4>> points_;
  std::vector<double> mass_;
};

TEST(QuestPlus, AgreesWithItsDefinitionOnGridsOfAnyShapeAndForAnyChoiceOfParameters) {
  for_all([] {
    const Grid grid{.function = &psychometric_functions()[1],
                    .levels = Axis::linear(-4, 4, whole_between(2, 9)).values,
                    .location = Axis::linear(-4, whole_between(1, 4), whole_between(2, 9)),
                    .spread = Axis::logarithmic(0.2, 3, whole_between(2, 7)),
                    .guess = Axis::linear(0.1, 0.5, whole_between(2, 3)),
                    .lapse = Axis::linear(0.01, 0.1, whole_between(2, 5))};
    std::array<bool, 4> counted{};
    for (bool& counts : counted) counts = whole_between(0, 2) > 0;
    QuestPlus staircase({.grid = grid, .counted = counted});
    ByDefinition plain(grid, counted);
    for (int trial = whole_between(0, 30); trial > 0; --trial) {
      const double level = between(-5, 5);
      const bool response = whole_between(0, 1) == 1;
      staircase.update(level, response);
      plain.update(level, response);
    }
    for (std::size_t index = 0; index < grid.levels.size(); ++index) {
      const double level = grid.levels[index];
      RC_ASSERT(std::abs(staircase.information()[index] - plain.information(level)) < 1e-6);
      RC_ASSERT(std::abs(staircase.curve()[index].mean - ByDefinition(plain).update(level, true)) <
                1e-12);
    }
  });
}

TEST(QuestPlus, ReportsTheEdgeThatALongRunOfOneAnswerPushesItTo) {
  QuestPlus staircase(reference_plan("watson-threshold-slope-lapse"));
  for (int trial = 0; trial < 2000; ++trial) {
    const double level = staircase.next_level();
    ASSERT_GE(level, -40);
    ASSERT_LE(level, 0);
    staircase.update(level, trial < 50);
  }
  EXPECT_GT(staircase.estimates().front().mean, -10);
  EXPECT_EQ(staircase.edges().at(0),
            "the posterior of location is piling up at the top of its grid");
}

}  // namespace
}  // namespace limen::test
