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
}  // namespace limen
