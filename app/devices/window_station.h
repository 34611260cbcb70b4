#pragma once

#include <string>

#include "app/devices/platform.h"
#include "app/devices/station.h"
#include "app/devices/window.h"
#include "stimuli/render/renderer.h"

namespace limen {

/// A person at a window. In preview mode the clock sets the pace, in place of the retrace.
class WindowStation : public Station {
 public:
  /// `mark`, if not empty, stays in a corner of every frame.
  WindowStation(const Rig& rig, Window::Mode mode, const std::string& mark);

  [[nodiscard]] Description description() const override;
  void prepare(const Trial& trial) override;
  Instant show(const Scene& scene, Moment moment) override;
  std::optional<InputEvent> poll() override { return window_.poll(); }
  void take_focus() override { window_.raise(); }
  /// Finds a compositor, and a ramp that is not the calibration's or, with none, the first one's.
  std::optional<std::string> fault() override;

  [[nodiscard]] const Window& window() const { return window_; }

 private:
  Window window_;
  GammaCurve gamma_;
  /// A desktop may resize a preview, and the next trial is then drawn to fit.
  Geometry drawn_;
  std::optional<Renderer> renderer_;
  bool paced_by_clock_;
  Seconds period_;
  Instant due_, last_flip_;
  bool skipped_ = false;
  Scene mark_;
  std::optional<Ramp> ramp_, calibrated_ramp_;
  std::optional<RealTime> real_time_;
};

}  // namespace limen
