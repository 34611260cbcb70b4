#include <benchmark/benchmark.h>

#include <algorithm>

#include "app/devices/station.h"
#include "paradigms/schedule.h"

namespace limen {
namespace {

/// Choosing a level and taking its answer on the shipped contrast staircase, over the same 20
/// answers as the NumPy peer. The argument is the number of locations, which as shipped is 51.
void staircase_step(benchmark::State& state) {
  QuestPlan plan =
      std::get<QuestPlan>(parse_protocol(find_protocol("gabor-attention"), reference_rig())
                              .staircases.at("contrast")
                              .plan.method);
  Grid& grid = plan.grid;
  grid.location = Axis::linear(-6.5, 0, static_cast<int>(state.range(0)));
  grid.location.set_normal_prior(-2, 1.2);
  const QuestPlus prior(plan);
  QuestPlus staircase = prior;
  std::vector<Seconds> costs;
  while (state.KeepRunning()) {
    const std::size_t trial = costs.size() % 20;
    if (trial == 0) staircase = prior;
    const Instant start = Clock::now();
    staircase.update(staircase.next_level(), trial % 3 > 0);
    costs.emplace_back(Clock::now() - start);
  }
  std::ranges::sort(costs);
  state.counters["median_ms"] = 1000 * costs[costs.size() / 2].count();
}
// 132 and 1312 locations make 5 and 50 million entries. They share few offsets with the 61 levels,
// which is the worst case.
BENCHMARK(staircase_step)
    ->Arg(51)
    ->Arg(132)
    ->Arg(1312)
    ->Iterations(400)
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace limen
