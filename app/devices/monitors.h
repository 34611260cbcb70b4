#pragma once

// What the X server says of its monitors.

#include <optional>
#include <string>
#include <vector>

#include "paradigms/calibration.h"

struct SDL_Window;

namespace limen {

struct Monitor {
  struct Mode {
    int columns = 0, rows = 0;
    /// From the pixel clock. It is 0 on a virtual screen.
    Hertz refresh;
  };

  /// As xrandr has it, such as "DP-1".
  std::string name;
  Mode mode;
  std::vector<Mode> modes;
  /// As the monitor claims, or 0.
  Centimetres width, height;
  int bits = 8;
  /// Whether the picture is resized on its way, so that pixels drawn are not pixels shown.
  bool scaled = false;
  /// Only then, and unrotated, can the driver swap whole buffers on the retrace.
  bool owns_screen = false;
  std::optional<Ramp> ramp;
};

/// In the order that a rig's `monitor` counts. There are none without an X server.
std::vector<Monitor> find_monitors();
std::optional<Monitor> monitor_of(SDL_Window* window);
/// Whether a compositor is drawing this window's frames for it, at times of its own.
bool behind_compositor(SDL_Window* window);
/// Whether another window, such as a notification, hides any of this one.
bool covered(SDL_Window* window);
/// Whether the window manager may give it the keyboard, as when it is clicked.
void accept_focus(SDL_Window* window, bool accepts);

}  // namespace limen
