#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "app/devices/monitors.h"
#include "app/devices/station.h"
#include "app/devices/x_window.h"
#include "paradigms/rig.h"

struct SDL_Window;

namespace limen {

/// An SDL window, whose OpenGL context is current while it lives.
class Window {
 public:
  enum class Mode {
    /// Fills the rig's monitor, which must be at the rig's resolution, and swaps on the retrace.
    exact,
    /// The same, but with `problems` in place of refusals.
    inspect,
    /// Runs anywhere, shrunk if the desktop is small, and swaps at once.
    preview,
  };

  Window(const Rig& rig, Mode mode);

  /// The rig's screen, in the pixels that this window really has.
  [[nodiscard]] const Geometry& geometry() const { return geometry_; }
  /// Shows what has been drawn, and says when it appeared.
  Instant flip();
  [[nodiscard]] std::string flip_method() const;
  std::optional<InputEvent> poll();

  /// Why this window cannot show the rig's stimuli exactly, each with its remedy.
  [[nodiscard]] std::vector<std::string> problems(const Rig& rig) const;
  [[nodiscard]] std::optional<Monitor> monitor() const { return monitor_of(window_.get()); }
  [[nodiscard]] bool composited() const { return behind_compositor(window_.get()); }
  [[nodiscard]] bool is_covered() const { return covered(window_.get()); }
  /// Of the frame buffer, for each colour.
  [[nodiscard]] static int bits();
  [[nodiscard]] SDL_Window* handle() const { return window_.get(); }
  void raise();
  /// From now on, for timing the drawing alone.
  void swap_at_once();

 private:
  struct Video {
    explicit Video(int monitor);
    Video(const Video&) = delete;
    Video& operator=(const Video&) = delete;
    ~Video();
  };

  void measure();

  Video video_;
  std::unique_ptr<SDL_Window, void (*)(SDL_Window*)> window_;
  std::unique_ptr<void, void (*)(void*)> context_;
  Geometry screen_, geometry_;
  bool exact_;
  int monitor_;
  std::function<std::optional<Instant>()> wait_for_flip_;
};

}  // namespace limen
