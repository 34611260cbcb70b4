#include <benchmark/benchmark.h>

#include <algorithm>

#include "app/rig/loads.h"

namespace limen {
namespace {

/// Drawn, swapped and waited for, at 1280 x 960.
void time_frames(benchmark::State& state, std::string_view load) {
  const Rig rig = reference_rig();
  Window window(rig, Window::Mode::preview);
  if (window.geometry() != rig.geometry) return state.SkipWithError("the screen is too small");
  const std::vector<Load> loads = standard_loads();
  const Scene& scene = std::ranges::find(loads, load, &Load::name)->scene;
  while (state.KeepRunning())
    state.counters["median_ms"] = 1000 * frame_cost(window, rig.gamma, scene, 1000).count();
}

void gabor_frame(benchmark::State& state) { time_frames(state, "gabors"); }
void dots_frame(benchmark::State& state) { time_frames(state, "dots"); }
BENCHMARK(dots_frame)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(gabor_frame)->Iterations(1)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace limen
