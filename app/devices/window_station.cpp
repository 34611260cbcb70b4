#include "app/devices/window_station.h"

#include <thread>

#include "stimuli/typeset.h"

namespace limen {
namespace {

Text corner_text(const std::string& words, const Rig& rig) {
  const Offset half = half_size(rig.geometry);
  Text text{.words = words, .size = 0.04 * half.y, .wrap = half.x, .luminance = rig.gamma.white()};
  const Offset size = text_size(text);
  text.centre = point_from({text.size + 0.5 * size.x - half.x, half.y - size.y});
  return text;
}

}  // namespace

WindowStation::WindowStation(const Rig& rig, Window::Mode mode, const std::string& mark)
    : window_(rig, mode),
      renderer_(window_.geometry(), rig.gamma),
      paced_by_clock_(mode == Window::Mode::preview),
      period_(seconds_from({1}, rig.refresh)) {
  if (!mark.empty()) mark_.items.emplace_back(corner_text(mark, rig));
}

Station::Description WindowStation::description() const {
  return {window_.geometry(), paced_by_clock_ ? "paced by the clock" : "swap and finish",
          Renderer::driver()};
}

void WindowStation::prepare(const Trial& trial) {
  mark_.background = trial.afterwards.background;
  std::vector<const Scene*> scenes = trial.scenes();
  scenes.push_back(&mark_);
  renderer_.prepare(scenes);
}

Instant WindowStation::show(const Scene& scene, Moment moment) {
  renderer_.draw(scene, moment);
  renderer_.draw_over(mark_, moment);
  if (paced_by_clock_) {
    // A late frame delays the rest, as on a display, rather than hurrying them.
    Renderer::finish();
    due_ = std::max(after(due_, period_), Clock::now());
    std::this_thread::sleep_until(due_);
  }
  window_.swap();
  Renderer::finish_swap();
  return Clock::now();
}

}  // namespace limen
