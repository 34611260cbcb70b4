#include "app/devices/equipped_station.h"

#include "app/devices/link.h"
#include "app/devices/platform.h"

namespace limen {

EquippedStation::EquippedStation(const Rig& rig,
                                 const std::function<std::unique_ptr<Station>()>& open_display)
    : keyboard_path_(rig.equipment.keyboard) {
  prepare_for_windows(rig.monitor);
  const Equipment& plan = rig.equipment;
  if (plan.serial_markers) markers_.push_back(open_serial_markers(*plan.serial_markers));
  if (plan.lsl_markers) markers_.push_back(open_lsl_markers(*plan.lsl_markers, plan.liblsl));
  if (plan.gaze) tracker_ = open_tracker(*plan.gaze, rig.geometry, plan.liblsl);
  mouse_is_gaze_ = plan.gaze && std::holds_alternative<MouseGaze>(*plan.gaze);
  display_ = open_display();
  // Not sooner: the Return that started the run may be on this keyboard, and must first come up.
  if (keyboard_path_) keyboard_ = Keyboard::open(*keyboard_path_);
}

Station::Description EquippedStation::description() const {
  Description description = display_->description();
  if (keyboard_) description.key_method = "evdev";
  if (tracker_) description.tracker = tracker_->description();
  return description;
}

void EquippedStation::prepare(const Trial& trial) {
  if (mouse_is_gaze_ && uses_mouse(trial)) {
    throw InputError({"--mouse-gaze"},
                     "this protocol takes answers from the mouse, which cannot be the eye as well",
                     "Pilot it without the mouse as its tracker");
  }
  on_page_ = trial.block_name.empty();
  display_->prepare(trial);
}

Instant EquippedStation::show(const Scene& scene, Moment moment) {
  const Instant flip = display_->show(scene, moment);
  for (const auto& output : markers_) output->after_flip();
  return flip;
}

std::optional<InputEvent> EquippedStation::poll() {
  if (!keyboard_) return display_->poll();
  return events_.next([&] { return keyboard_->poll(); }, [&] { return poll_display(); });
}

std::optional<InputEvent> EquippedStation::poll_display() {
  while (const std::optional<InputEvent> event = display_->poll()) {
    // The experimenter's keyboard can pause the run and go on, but never answer.
    if (event->key == Key::escape || (event->key == Key::space && on_page_)) return event;
    // The mouse is the observer's, whose keyboard does not need the focus, and `fault` finds a
    // window that is in the way.
    if (event->key == Key{} && event->kind != InputEvent::Kind::focus_lost) return event;
  }
  return std::nullopt;
}

std::optional<GazeSample> EquippedStation::poll_gaze() {
  return tracker_ ? tracker_->poll() : display_->poll_gaze();
}

void EquippedStation::announce(const Marker& marker) {
  for (const auto& output : markers_) output->send(marker);
}

std::optional<std::string> EquippedStation::fault() {
  try {
    if (keyboard_ && keyboard_->lost()) keyboard_ = Keyboard::open(*keyboard_path_);
  } catch (const DeviceError& error) {
    return std::string("the observer's keyboard is gone: ") + error.what();
  }
  for (const auto& output : markers_) {
    if (std::optional<std::string> found = output->fault()) return found;
  }
  return display_->fault();
}

}  // namespace limen
