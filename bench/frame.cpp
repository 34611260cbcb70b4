#include <benchmark/benchmark.h>

#include <algorithm>

#include "app/devices/window.h"
#include "paradigms/schedule.h"
#include "stimuli/render/renderer.h"

namespace limen {
namespace {

/// Drawn, swapped and waited for, at 1280 x 960.
void time_frames(benchmark::State& state, const Trial& trial, const Epoch& epoch) {
  const Rig rig = reference_rig();
  Window window(rig, Window::Mode::preview);
  if (window.geometry() != rig.geometry) return state.SkipWithError("the screen is too small");
  Renderer renderer(window.geometry(), rig.gamma);
  renderer.prepare(trial.scenes());

  std::vector<Seconds> costs;
  while (state.KeepRunning()) {
    const Instant start = Clock::now();
    renderer.draw(epoch.scene,
                  trial.moment(0, {static_cast<int>(costs.size()) % epoch.frames.value().value}));
    window.flip();
    window.poll();
    costs.emplace_back(Clock::now() - start);
  }
  std::ranges::sort(costs);
  state.counters["median_ms"] = 1000 * costs[costs.size() / 2].count();
}

Trial first_trial(const std::string& name) {
  const Rig rig = reference_rig();
  const Protocol protocol = parse_protocol(find_protocol(name), rig);
  return Schedule(protocol, {}, {}).plan({}, rig.refresh, std::nullopt);
}

void gabor_frame(benchmark::State& state) {
  const Trial trial = first_trial("demo");
  time_frames(state, trial, *std::ranges::find(trial.epochs, "stimulus", &Epoch::name));
}

/// The marks, and 1,000 of the shipped dots all over the screen.
void dots_frame(benchmark::State& state) {
  Trial trial = first_trial("dots-demo");
  Epoch& motion = *std::ranges::find(trial.epochs, "motion", &Epoch::name);
  std::vector<Dots::Dot>& dots = std::get<Dots>(motion.scene.items.back()).dots;
  dots.resize(1000, dots.front());
  Random random({}, {}, Random::Use::stimulus);
  for (Dots::Dot& dot : dots) {
    dot.turning_point = {{36 * random.uniform() - 18}, {26 * random.uniform() - 13}};
    dot.direction = {360 * random.uniform()};
  }
  time_frames(state, trial, motion);
}
BENCHMARK(dots_frame)->Iterations(1000)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(gabor_frame)->Iterations(1000)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace limen
