#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "paradigms/calibration.h"
#include "paradigms/trial.h"

namespace limen {

/// Flips, keys, gaze and markers share one clock, which on Linux is CLOCK_MONOTONIC.
using Clock = std::chrono::steady_clock;
using Instant = Clock::time_point;

inline Instant after(Instant instant, Seconds wait) {
  return instant + std::chrono::round<Clock::duration>(wait);
}

inline Instant instant_from(Seconds on_the_clock) { return after({}, on_the_clock); }
inline double seconds_on_clock(Instant instant) {
  return Seconds(instant.time_since_epoch()).count();
}

struct GazeSample {
  Instant time;
  /// None while the tracker cannot see the eye.
  std::optional<Point> point;
};

/// The onset of a trial's epoch, or the trial's "end".
struct Marker {
  std::string_view epoch;
  Place place;
  Instant time;
};

struct InputEvent {
  enum class Kind {
    key_down,
    key_up,
    key_repeat,
    /// Of the mouse's left button.
    button_down,
    button_up,
    mouse_moved,
    wheel,
    focus_lost,
    display_changed,
    device_lost,
    pause,
    resume,
    quit
  };

  Kind kind = Kind::key_down;
  Instant time;
  Key key{};
  /// What the keyboard layout made of the key.
  std::int32_t symbol = 0;
  /// False if the event carried no time of its own, so that `time` is when it was polled.
  bool stamped_at_source = true;
  /// Where the mouse's pointer then was.
  Point pointer;
  /// How far the mouse moved to the right, as a share of the screen's width.
  double travel = 0;
  /// How far its wheel turned upward.
  int notches = 0;
};

inline bool uses_mouse(const Trial& trial) {
  return trial.dial || std::ranges::count(trial.answers, Answer::By::click, &Answer::by) > 0;
}

/// All that the observer has done that changes how a frame looks.
struct Controls {
  std::size_t dial = 0;
  /// None while it is hidden.
  std::optional<Point> pointer;
  bool after_error = false;

  static Controls at_start(const Trial& trial) { return {trial.dial ? trial.dial->start : 0}; }
  bool operator==(const Controls&) const = default;
};

/// With its trial, this fixes every pixel.
struct Frame {
  std::size_t epoch = 0;
  Frames within;
  Controls controls;
};

/// A display and a keyboard with someone at them: a person at a window, or a model in virtual time.
class Station {
 public:
  struct Description {
    Geometry geometry;
    std::string flip_method;
    /// The OpenGL driver at a window, or else the model observer.
    std::optional<std::string> driver, model;
    std::optional<std::string> key_method, priority, tracker, sound;
    std::optional<Ramp> ramp;
  };

  virtual ~Station() = default;
  [[nodiscard]] virtual Description description() const = 0;

  /// Comes before each trial's first frame, and does all that is too slow for a frame.
  virtual void prepare(const Trial& trial) = 0;
  /// Draws a frame, waits for it to appear and says when it did. A scene of the prepared trial
  /// starts its tones then, the first time. Must not allocate.
  virtual Instant show(const Scene& scene, Moment moment) = 0;
  /// The oldest event not yet taken. Must not allocate.
  virtual std::optional<InputEvent> poll() = 0;

  /// The oldest sample not yet taken, if the description names a tracker. Must not allocate.
  virtual std::optional<GazeSample> poll_gaze() { return std::nullopt; }
  /// Must not allocate or wait.
  virtual void announce(const Marker& /*marker*/) {}
  /// Comes just before the first frame in which answers count. Must not allocate.
  virtual void centre_pointer() {}
  /// Stops all tones. Must not allocate or wait.
  virtual void silence() {}
  /// Tells an onlooker which frame has just appeared. Must not allocate or wait.
  virtual void report(const Frame& /*frame*/) {}
  /// Takes the keyboard back from the console, between trials.
  virtual void take_focus() {}
  /// What is wrong with the display or a device, or has been since the last call, and the remedy.
  /// It is too slow for a frame.
  virtual std::optional<std::string> fault() { return std::nullopt; }
};

}  // namespace limen
