#pragma once

#include <array>
#include <cmath>

#include "stimuli/render/canvas.h"
#include "stimuli/render/renderer.h"
#include "tests/support/gabor_fit.h"

namespace limen::test {

/// A renderer, and what its frames look like on the display that it was told of.
class Screen {
 public:
  explicit Screen(Photograph display)
      : display_(std::move(display)),
        geometry_{{display_.width_cm},
                  {display_.height_cm},
                  {display_.distance_cm},
                  display_.columns,
                  display_.rows},
        gamma_(GammaCurve::power_law(display_.gamma, {display_.black}, {display_.white})),
        canvas_(geometry_),
        renderer_(geometry_, gamma_) {}

  [[nodiscard]] Luminance nearest(double luminance) const { return gamma_.nearest({luminance}); }
  [[nodiscard]] Luminance background() const { return nearest(60); }
  Renderer& renderer() { return renderer_; }

  Photograph photograph(std::vector<Item> items, Moment moment = {}) {
    const Scene scene{background(), std::move(items)};
    renderer_.prepare(std::array{&scene});
    return redraw(scene, moment);
  }

  /// Without preparing.
  Photograph redraw(const Scene& scene, Moment moment = {}) {
    renderer_.draw(scene, moment);
    display_.rgb = renderer_.read_pixels().rgb;
    return display_;
  }

 private:
  Photograph display_;
  Geometry geometry_;
  GammaCurve gamma_;
  Canvas canvas_;
  Renderer renderer_;
};

/// Ten central degrees square, at 20 pixels a degree.
inline Photograph small_display() {
  return {.columns = 200, .rows = 200, .width_cm = 10, .height_cm = 10, .distance_cm = 180 / M_PI};
}

}  // namespace limen::test
