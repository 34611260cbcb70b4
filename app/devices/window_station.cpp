#include "app/devices/window_station.h"

#include <thread>

#include "app/session/stage.h"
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

WindowStation::WindowStation(const Rig& rig, Window::Mode mode, const std::string& mark,
                             std::unique_ptr<Speaker> speaker)
    : window_(rig, mode),
      speaker_(std::move(speaker)),
      gamma_(rig.gamma),
      drawn_(window_.geometry()),
      renderer_(std::in_place, drawn_, gamma_),
      paced_by_clock_(mode == Window::Mode::preview),
      period_(seconds_from({1}, rig.refresh)) {
  if (!mark.empty()) mark_.items.emplace_back(corner_text(mark, rig));
  if (const std::optional<Monitor> monitor = window_.monitor()) ramp_ = monitor->ramp;
  if (rig.calibration) calibrated_ramp_ = rig.calibration->ramp;
  if (!paced_by_clock_) real_time_.emplace();
}

Station::Description WindowStation::description() const {
  return {.geometry = window_.geometry(),
          .flip_method = paced_by_clock_ ? "paced by the clock" : window_.flip_method(),
          .driver = Renderer::driver(),
          .key_method = "X server",
          .priority = real_time_ ? std::optional(real_time_->description()) : std::nullopt,
          .sound = speaker_ ? std::optional(speaker_->description()) : std::nullopt,
          .ramp = ramp_};
}

std::optional<std::string> WindowStation::fault() {
  if (mouse_ && mouse_->take_failure()) {
    return "limen could not take the mouse. Let go of its buttons, and close any menu that is "
           "open.";
  }
  if (std::optional<std::string> found = speaker_ ? speaker_->fault() : std::nullopt) return found;
  if (paced_by_clock_) return std::nullopt;
  const std::optional<Monitor> monitor = window_.monitor();
  const std::optional<Ramp>& expected = calibrated_ramp_ ? calibrated_ramp_ : ramp_;
  if (monitor && monitor->ramp && expected && !monitor->ramp->matches(*expected)) {
    return calibrated_ramp_
               ? "the video card's ramp is not the one that the rig was calibrated with. Turn off "
                 "night light and colour profiles, or run 'limen rig calibrate' again."
               : "the video card's ramp has changed. Turn off night light.";
  }
  if (window_.is_covered())
    return "another window covers the stimulus. Close it, and turn off notifications.";
  if (window_.composited()) {
    return "a compositor stands between limen and the screen, and shows frames when it likes. Turn "
           "it off, or log in to a desktop that has none.";
  }
  return std::nullopt;
}

void WindowStation::prepare(const Trial& trial) {
  if (paced_by_clock_ && drawn_ != window_.geometry()) {
    drawn_ = window_.geometry();
    renderer_.emplace(drawn_, gamma_);
  }
  mark_.background = trial.afterwards.background;
  std::vector<const Scene*> scenes = trial.scenes();
  scenes.push_back(&mark_);
  const std::vector<Scene> pointed =
      uses_mouse(trial) && !trial.dial ? with_pointer(trial) : std::vector<Scene>{};
  for (const Scene& scene : pointed) scenes.push_back(&scene);
  renderer_->prepare(scenes);
  if (!uses_mouse(trial)) {
    mouse_.reset();
  } else if (!mouse_) {
    mouse_.emplace(window_.handle(), drawn_);
  }
  has_dial_ = trial.dial.has_value();
  if (speaker_) {
    speaker_->prepare(trial);
  } else if (!paced_by_clock_ && has_tones(trial)) {
    throw std::logic_error("the trial has tones, but no sound device was opened");
  }
}

std::optional<InputEvent> WindowStation::poll() {
  return events_.next([&] { return mouse_ ? mouse_->poll() : std::nullopt; },
                      [&] { return window_.poll(); });
}

void WindowStation::centre_pointer() {
  if (mouse_) mouse_->centre(drawn_, has_dial_);
}

void WindowStation::silence() {
  if (speaker_) speaker_->silence();
}

void WindowStation::drain() const {
  if (speaker_) speaker_->drain();
}

Instant WindowStation::show(const Scene& scene, Moment moment) {
  if (paced_by_clock_) {
    due_ = after(due_, period_);
    const Seconds lateness = Clock::now() - due_;
    if (moment.time == Seconds{0} || lateness > 2 * period_) {
      due_ = std::max(due_, Clock::now());
    } else if (lateness > Seconds{0} && !skipped_) {
      // Where swaps wait for a slower desktop, leaving frames out keeps the durations.
      skipped_ = true;
      return last_flip_;
    }
    skipped_ = false;
  }
  renderer_->draw(scene, moment);
  renderer_->draw_over(mark_, moment);
  if (paced_by_clock_) {
    Renderer::finish();
    std::this_thread::sleep_until(due_);
  }
  last_flip_ = window_.flip();
  if (speaker_) speaker_->start(scene);
  return last_flip_;
}

}  // namespace limen
