#include "app/devices/window.h"

#include <SDL.h>
#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>
#include <string_view>

#include "app/devices/platform.h"
#include "stimuli/render/renderer.h"

namespace limen {
namespace {

std::runtime_error no_opengl() {
  return std::runtime_error(fmt::format(
      "could not open an OpenGL 3.3 window: {}. Check the graphics driver.", SDL_GetError()));
}

SDL_Window* create_window(const Rig& rig, Window::Mode mode) {
  int monitor = rig.monitor - 1;
  if (monitor >= SDL_GetNumVideoDisplays()) {
    if (mode != Window::Mode::preview) {
      throw std::runtime_error(fmt::format(
          "{} names monitor {}, but the computer has {}. Connect it, or change the rig.",
          rig.source.name, rig.monitor, SDL_GetNumVideoDisplays()));
    }
    monitor = 0;
  }
  SDL_Rect screen{};
  SDL_GetDisplayBounds(monitor, &screen);
  const int columns = rig.geometry.columns;
  const int rows = rig.geometry.rows;
  const bool fills = mode != Window::Mode::preview || (screen.w == columns && screen.h == rows);
  // A title bar and a desktop's panels need some room.
  const double scale = std::min({1.0, 1.0 * screen.w / columns, (screen.h - 64.0) / rows});

  SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
  SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
  const auto middle = static_cast<int>(SDL_WINDOWPOS_CENTERED_DISPLAY(monitor));
  const auto create = [&](int bits) {
    for (const SDL_GLattr channel : {SDL_GL_RED_SIZE, SDL_GL_GREEN_SIZE, SDL_GL_BLUE_SIZE})
      SDL_GL_SetAttribute(channel, bits);
    return SDL_CreateWindow(
        "limen", middle, middle, fills ? screen.w : static_cast<int>(scale * columns),
        fills ? screen.h : static_cast<int>(scale * rows),
        SDL_WINDOW_OPENGL | SDL_WINDOW_ALLOW_HIGHDPI | (fills ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0));
  };
  SDL_Window* window = create(rig.gamma.bits());
  // A pilot does with fewer bits, and `problems` names the lack for all else.
  if (window == nullptr && rig.gamma.bits() > 8) window = create(8);
  if (window == nullptr) throw no_opengl();
  return window;
}

}  // namespace

Window::Video::Video(int monitor) {
  prepare_for_windows(monitor);
  // With no display, SDL falls back on drivers that draw where nobody can see.
  const std::string_view driver = SDL_Init(SDL_INIT_VIDEO) == 0 ? SDL_GetCurrentVideoDriver() : "";
  if (driver.empty() || driver == "offscreen" || driver == "dummy") {
    SDL_Quit();
    throw std::runtime_error(
        "there is no display to open a window on. Run limen from a desktop; without one, "
        "'limen simulate' and 'limen replay --out' still work.");
  }
}

Window::Video::~Video() { SDL_Quit(); }

Window::Window(const Rig& rig, Mode mode)
    : video_(rig.monitor),
      window_(create_window(rig, mode), SDL_DestroyWindow),
      context_(SDL_GL_CreateContext(window_.get()), SDL_GL_DeleteContext),
      screen_(rig.geometry),
      geometry_(rig.geometry),
      exact_(mode != Mode::preview),
      monitor_(rig.monitor - 1) {
  if (!context_) throw no_opengl();
  // Success here proves nothing: the refresh is measured before a real run.
  SDL_GL_SetSwapInterval(exact_ ? 1 : 0);
  // An input method would swallow key events.
  SDL_StopTextInput();
  SDL_EventState(SDL_SYSWMEVENT, SDL_ENABLE);
  SDL_ShowCursor(SDL_DISABLE);
  SDL_PumpEvents();
  measure();
  if (mode == Mode::exact) {
    if (const auto found = problems(rig); !found.empty()) throw std::runtime_error(found.front());
  }
  // Only a change from here on is news.
  if (mode == Mode::inspect) screen_ = geometry_;
  if (exact_) wait_for_flip_ = flip_waiter(window_.get());
  if (!wait_for_flip_) return;
  // The method that is stored must be one that works.
  Renderer::finish_swap();
  SDL_GL_SwapWindow(window_.get());
  if (!wait_for_flip_()) wait_for_flip_ = {};
}

void Window::measure() {
  SDL_GL_GetDrawableSize(window_.get(), &geometry_.columns, &geometry_.rows);
  // A window of another shape shows the whole screen, with more background to two sides.
  const double across = 1.0 * geometry_.columns / screen_.columns;
  const double down = 1.0 * geometry_.rows / screen_.rows;
  geometry_.width = std::max(1.0, across / down) * screen_.width;
  geometry_.height = std::max(1.0, down / across) * screen_.height;
}

std::vector<std::string> Window::problems(const Rig& rig) const {
  std::vector<std::string> found;
  const std::optional<Monitor> own = monitor();
  const std::string xrandr = "xrandr --output " + (own ? own->name : "NAME");
  if (geometry_.columns != rig.geometry.columns || geometry_.rows != rig.geometry.rows) {
    found.push_back(
        fmt::format("monitor {0} has {1} x {2} pixels, but {3} says {4} x {5}. Change the rig, or "
                    "the display's mode with '{6} --mode {4}x{5}'.",
                    rig.monitor, geometry_.columns, geometry_.rows, rig.source.name,
                    rig.geometry.columns, rig.geometry.rows, xrandr));
  }
  if (own && own->scaled)
    found.push_back(fmt::format(
        "the desktop is scaled, which blurs every stimulus. Undo that with '{} --scale 1x1'.",
        xrandr));
  const int screen_bits = std::min(bits(), own ? own->bits : 8);
  if (screen_bits != rig.gamma.bits() || bits() != screen_bits) {
    found.push_back(
        fmt::format("the screen has {} bits for each colour, but {} says {}. Change the rig's "
                    "'bits', or start Xorg with 'DefaultDepth {}'.",
                    screen_bits, rig.source.name, rig.gamma.bits(), 3 * rig.gamma.bits()));
  }
  if (behind_wayland(window_.get())) {
    found.emplace_back(
        "this is a Wayland desktop, where limen cannot tell when a frame appears. Log out and "
        "choose an Xorg session, or use --pilot.");
  }
  return found;
}

int Window::bits() {
  int red = 0;
  SDL_GL_GetAttribute(SDL_GL_RED_SIZE, &red);
  return red;
}

void Window::raise() {
  SDL_RaiseWindow(window_.get());
  SDL_SetWindowInputFocus(window_.get());
}

void Window::swap_at_once() {
  SDL_GL_SetSwapInterval(0);
  wait_for_flip_ = {};
}

std::string Window::flip_method() const {
  const std::optional<Monitor> own = monitor();
  return std::string(wait_for_flip_ ? "GLX_OML_sync_control" : "swap and finish") +
         (own && !own->owns_screen ? ", on a shared or rotated X screen" : "");
}

Instant Window::flip() {
  SDL_GL_SwapWindow(window_.get());
  if (const std::optional<Instant> stamp = wait_for_flip_ ? wait_for_flip_() : std::nullopt)
    return *stamp;
  Renderer::finish_swap();
  return Clock::now();
}

std::optional<InputEvent> Window::poll() {
  using Kind = InputEvent::Kind;
  // SDL stamps an event when it is polled. The X server's own stamp comes in a message just before.
  std::optional<Instant> stamp;
  SDL_Event event;
  const auto take = [&] {
    return SDL_PeepEvents(&event, 1, SDL_GETEVENT, SDL_FIRSTEVENT, SDL_LASTEVENT) > 0;
  };
  SDL_PumpEvents();
  while (take()) {
    const Instant now = Clock::now();
    if (event.type == SDL_SYSWMEVENT) {
      stamp = key_time(*event.syswm.msg, now);
    } else if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) {
      const Kind press = event.key.repeat != 0 ? Kind::key_repeat : Kind::key_down;
      return InputEvent{.kind = event.type == SDL_KEYUP ? Kind::key_up : press,
                        .time = stamp.value_or(now),
                        .key = static_cast<Key>(event.key.keysym.scancode),
                        .symbol = event.key.keysym.sym,
                        .stamped_at_source = stamp.has_value()};
    } else if (event.type == SDL_QUIT) {
      return InputEvent{Kind::quit, now};
    } else if (event.type == SDL_WINDOWEVENT && event.window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
      return InputEvent{Kind::focus_lost, now};
    } else if (event.type == SDL_WINDOWEVENT) {
      measure();
      if (exact_ && (geometry_ != screen_ || SDL_GetWindowDisplayIndex(window_.get()) != monitor_))
        return InputEvent{Kind::display_changed, now};
    }
  }
  return std::nullopt;
}

}  // namespace limen
