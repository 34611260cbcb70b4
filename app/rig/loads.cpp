#include "app/rig/loads.h"

#include <algorithm>

#include "paradigms/schedule.h"
#include "stimuli/render/renderer.h"

namespace limen {
namespace {

Scene scene_of(const std::string& protocol_name, std::string_view epoch) {
  const Rig rig = reference_rig();
  const Protocol protocol = parse_protocol(find_protocol(protocol_name), rig);
  const Trial trial = Schedule(protocol, {}, {}).plan({}, rig.refresh, std::nullopt);
  return std::ranges::find(trial.epochs, epoch, &Epoch::name)->scene;
}

}  // namespace

std::vector<Load> standard_loads() {
  const Scene gabors = scene_of("demo", "stimulus");
  Scene crowd = scene_of("dots-demo", "motion");
  std::vector<Dots::Dot>& dots = std::get<Dots>(crowd.items.back()).dots;
  dots.resize(1000, dots.front());
  Random random({}, {}, Random::Use::stimulus);
  for (Dots::Dot& dot : dots) {
    dot.turning_point = {{36 * random.uniform() - 18}, {26 * random.uniform() - 13}};
    dot.direction = {360 * random.uniform()};
  }
  return {{"blank", {gabors.background}}, {"gabors", gabors}, {"dots", crowd}};
}

Seconds frame_cost(Window& window, const GammaCurve& gamma, const Scene& scene, int frames) {
  const Trial trial{.afterwards = scene, .refresh = {100}};
  Renderer renderer(window.geometry(), gamma);
  renderer.prepare(trial.scenes());
  std::vector<Seconds> costs;
  for (int frame = 0; frame < frames; ++frame) {
    const Instant start = Clock::now();
    // Within half a second, the dots stay on the screen.
    renderer.draw(scene, trial.moment(0, {frame % 50}));
    window.flip();
    window.poll();
    costs.emplace_back(Clock::now() - start);
  }
  std::ranges::sort(costs);
  return costs[costs.size() / 2];
}

}  // namespace limen
