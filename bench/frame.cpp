#include <benchmark/benchmark.h>

#include <algorithm>

#include "app/devices/window.h"
#include "paradigms/schedule.h"
#include "stimuli/render/renderer.h"

namespace limen {
namespace {

/// The stimulus frame of a real attention trial: drawn, swapped and waited for, at 1280 x 960.
void gabor_frame(benchmark::State& state) {
  const Rig rig = reference_rig();
  const Protocol protocol = parse_protocol(find_protocol("demo"), rig);
  const Trial trial = Schedule(protocol, {}, {}).plan({}, rig.refresh, std::nullopt);
  const auto epoch = std::ranges::find(trial.epochs, "stimulus", &Epoch::name);
  Window window(rig, Window::Mode::preview);
  if (window.geometry() != rig.geometry) return state.SkipWithError("the screen is too small");
  Renderer renderer(window.geometry(), rig.gamma);
  renderer.prepare(trial.scenes());

  std::vector<Seconds> costs;
  while (state.KeepRunning()) {
    const Instant start = Clock::now();
    renderer.draw(epoch->scene, trial.moment(0, {static_cast<int>(costs.size())}));
    window.flip();
    window.poll();
    costs.emplace_back(Clock::now() - start);
  }
  std::ranges::sort(costs);
  state.counters["median_ms"] = 1000 * costs[costs.size() / 2].count();
}
BENCHMARK(gabor_frame)->Iterations(1000)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace limen
