#pragma once

#include <string>

#include "app/devices/event_merger.h"
#include "app/devices/mouse.h"
#include "app/devices/platform.h"
#include "app/devices/sound.h"
#include "app/devices/station.h"
#include "app/devices/window.h"
#include "stimuli/render/renderer.h"

namespace limen {

/// A person at a window. In preview mode the clock sets the pace, in place of the retrace.
class WindowStation : public Station {
 public:
  /// `mark`, if not empty, stays in a corner of every frame. Only a preview may have tones and no
  /// speaker.
  WindowStation(const Rig& rig, Window::Mode mode, const std::string& mark,
                std::unique_ptr<Speaker> speaker = nullptr);

  [[nodiscard]] Description description() const override;
  void prepare(const Trial& trial) override;
  Instant show(const Scene& scene, Moment moment) override;
  std::optional<InputEvent> poll() override;
  void centre_pointer() override;
  void silence() override;
  void take_focus() override { window_.raise(); }
  /// Finds a compositor, and a ramp that is not the calibration's or, with none, the first one's.
  std::optional<std::string> fault() override;

  [[nodiscard]] const Window& window() const { return window_; }
  /// Waits for the tones that have begun to end.
  void drain() const;

 private:
  Window window_;
  /// After the window, whose end is also SDL's.
  std::unique_ptr<Speaker> speaker_;
  /// Only in a trial that uses it. At other times it is the experimenter's.
  std::optional<Mouse> mouse_;
  EventMerger events_;
  bool has_dial_ = false;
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
