#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "app/devices/event_merger.h"
#include "app/devices/gaze/tracker.h"
#include "app/devices/keyboard.h"
#include "app/devices/markers.h"
#include "paradigms/rig.h"

namespace limen {

/// A display, with the keyboard, tracker and marker outputs that the rig names.
class EquippedStation : public Station {
 public:
  /// The display is opened last, so that a device's refusal never flashes a window.
  EquippedStation(const Rig& rig, const std::function<std::unique_ptr<Station>()>& open_display);

  [[nodiscard]] Description description() const override;
  void prepare(const Trial& trial) override;
  Instant show(const Scene& scene, Moment moment) override;
  std::optional<InputEvent> poll() override;
  std::optional<GazeSample> poll_gaze() override;
  void announce(const Marker& marker) override;
  void centre_pointer() override { display_->centre_pointer(); }
  void silence() override { display_->silence(); }
  void take_focus() override {
    if (!keyboard_) display_->take_focus();
  }
  std::optional<std::string> fault() override;

 private:
  /// What counts from the display when the observer has a keyboard apart.
  std::optional<InputEvent> poll_display();

  std::optional<std::filesystem::path> keyboard_path_;
  std::optional<Keyboard> keyboard_;
  std::unique_ptr<Tracker> tracker_;
  std::vector<std::unique_ptr<MarkerOutput>> markers_;
  std::unique_ptr<Station> display_;
  EventMerger events_;
  bool on_page_ = false, mouse_is_gaze_ = false;
};

}  // namespace limen
