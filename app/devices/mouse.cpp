#include "app/devices/mouse.h"

#include <stdexcept>
#include <utility>

#include "app/devices/platform.h"

// Last, because Xlib's macros take common names.
#include <SDL_syswm.h>

namespace limen {

// This has a connection of its own. SDL's mouse events have no time but that of the poll, and SDL
// lets go of any grab on its connection when the pointer or the focus comes or goes.
struct Mouse::Parts {
  std::unique_ptr<Display, int (*)(Display*)> display;
  XID window;
  Geometry geometry;
  bool held = false, endless = false, failed = false;
  /// Whether a jump back to the middle has been asked for, and not yet seen.
  bool returning = false;
  /// In pixels from the middle.
  int last_x = 0;

  void grab() {
    held =
        held || XGrabPointer(display.get(), window, False,
                             ButtonPressMask | ButtonReleaseMask | PointerMotionMask, GrabModeAsync,
                             GrabModeAsync, window, None, CurrentTime) == GrabSuccess;
  }

  void warp() const {
    XWarpPointer(display.get(), None, window, 0, 0, 0, 0, geometry.columns / 2, geometry.rows / 2);
    XFlush(display.get());
  }

  [[nodiscard]] InputEvent event_at(InputEvent::Kind kind, Time time, int x, int y) const {
    const Instant now = Clock::now();
    const std::optional<Instant> stamp = instant_from_x_time(static_cast<std::uint32_t>(time), now);
    const Pixels scale = pixels_per_degree(geometry);
    const int right = x - geometry.columns / 2;
    const int up = geometry.rows / 2 - y;
    return {.kind = kind,
            .time = stamp.value_or(now),
            .stamped_at_source = stamp.has_value(),
            .pointer = point_from({{right / scale.x}, {up / scale.y}})};
  }

  InputEvent moved(const XMotionEvent& motion) {
    InputEvent event = event_at(InputEvent::Kind::mouse_moved, motion.time, motion.x, motion.y);
    const int x = motion.x - geometry.columns / 2;
    // The jump is reported like any motion, in its turn among those of the hand.
    if (returning && x == 0 && motion.y == geometry.rows / 2) {
      returning = false;
    } else {
      event.travel = 1.0 * (x - last_x) / geometry.columns;
    }
    last_x = x;
    if (endless && !returning && std::abs(x) > geometry.columns / 8) {
      returning = true;
      warp();
    }
    return event;
  }

  [[nodiscard]] std::optional<InputEvent> pressed(const XButtonEvent& button) const {
    using Kind = InputEvent::Kind;
    const bool down = button.type == ButtonPress;
    InputEvent event =
        event_at(down ? Kind::button_down : Kind::button_up, button.time, button.x, button.y);
    if (button.button == Button1) return event;
    if (!down || (button.button != Button4 && button.button != Button5)) return std::nullopt;
    event.kind = Kind::wheel;
    event.notches = button.button == Button4 ? 1 : -1;
    return event;
  }
};

Mouse::Mouse(SDL_Window* window, const Geometry& geometry) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  Display* display =
      SDL_GetWindowWMInfo(window, &info) == SDL_TRUE && info.subsystem == SDL_SYSWM_X11
          ? XOpenDisplay(XDisplayString(info.info.x11.display))
          : nullptr;
  if (display == nullptr)
    throw std::runtime_error("answers by mouse need an X server. Choose an Xorg session.");
  parts_ = std::make_unique<Parts>(Parts{{display, XCloseDisplay}, info.info.x11.window, geometry});
  parts_->grab();
}

// Closing the connection ends the grab.
Mouse::~Mouse() = default;

void Mouse::centre(const Geometry& window, bool endless) {
  Parts& mouse = *parts_;
  mouse.geometry = window;
  mouse.endless = endless;
  mouse.grab();
  mouse.failed = mouse.failed || !mouse.held;
  mouse.warp();
  XSync(mouse.display.get(), False);
  for (XEvent stale; XCheckTypedEvent(mouse.display.get(), MotionNotify, &stale) != 0;) {
  }
  mouse.returning = false;
  mouse.last_x = 0;
}

std::optional<InputEvent> Mouse::poll() {
  Parts& mouse = *parts_;
  // A button that went down before the grab keeps the mouse elsewhere until it comes up.
  mouse.grab();
  while (XPending(mouse.display.get()) > 0) {
    XEvent event;
    XNextEvent(mouse.display.get(), &event);
    if (event.type == MotionNotify) return mouse.moved(event.xmotion);
    if (event.type != ButtonPress && event.type != ButtonRelease) continue;
    if (const std::optional<InputEvent> press = mouse.pressed(event.xbutton)) return press;
  }
  return std::nullopt;
}

bool Mouse::take_failure() { return std::exchange(parts_->failed, false); }

}  // namespace limen
