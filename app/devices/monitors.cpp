#include "app/devices/monitors.h"

#include <SDL_syswm.h>
#include <X11/extensions/Xcomposite.h>
#include <X11/extensions/Xrandr.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <span>

namespace limen {
namespace {

template <class Object, class Result>
auto owned(Object* object, Result (*release)(Object*)) {
  return std::unique_ptr<Object, Result (*)(Object*)>(object, release);
}

struct PlacedMonitor {
  Monitor monitor;
  bool primary = false;
  XID root = 0;
  SDL_Rect bounds{};
};

Monitor::Mode mode_of(const XRRScreenResources& resources, RRMode id) {
  const std::span modes(resources.modes, resources.nmode);
  const auto mode = std::ranges::find(modes, id, &XRRModeInfo::id);
  if (mode == modes.end()) return {};
  const double pixels = 1.0 * mode->hTotal * mode->vTotal *
                        ((mode->modeFlags & RR_DoubleScan) != 0 ? 2 : 1) /
                        ((mode->modeFlags & RR_Interlace) != 0 ? 2 : 1);
  return {static_cast<int>(mode->width),
          static_cast<int>(mode->height),
          {pixels > 0 ? static_cast<double>(mode->dotClock) / pixels : 0}};
}

/// A virtual screen has a ramp that it does not use, and leaves it as blank or stray memory.
bool could_show_a_picture(const Ramp& ramp) {
  return std::ranges::any_of(ramp.channels, [](auto channel) {
    if (channel.front() > channel.back()) std::ranges::reverse(channel);
    return std::ranges::is_sorted(channel) &&
           std::set(channel.begin(), channel.end()).size() > Ramp::points / 2;
  });
}

std::optional<Ramp> ramp_of(Display* display, RRCrtc crtc) {
  const auto gamma = owned(XRRGetCrtcGamma(display, crtc), XRRFreeGamma);
  if (!gamma || gamma->size < 2) return std::nullopt;
  Ramp ramp;
  const std::array tables{gamma->red, gamma->green, gamma->blue};
  for (std::size_t channel = 0; channel < tables.size(); ++channel) {
    for (std::size_t point = 0; point < Ramp::points; ++point) {
      const double place = static_cast<double>(point) * (gamma->size - 1) / (Ramp::points - 1);
      const int low = std::min(static_cast<int>(place), gamma->size - 2);
      ramp.channels[channel][point] = static_cast<int>(std::lround(
          std::lerp(1.0 * tables[channel][low], 1.0 * tables[channel][low + 1], place - low)));
    }
  }
  return could_show_a_picture(ramp) ? std::optional(ramp) : std::nullopt;
}

void add_monitors(Display* display, int screen, std::vector<PlacedMonitor>& found) {
  const XID root = XRootWindow(display, screen);
  // The call without "Current" probes the cables, which blanks some monitors.
  const auto resources = owned(XRRGetScreenResourcesCurrent(display, root), XRRFreeScreenResources);
  if (!resources) return;
  for (const RROutput id : std::span(resources->outputs, resources->noutput)) {
    const auto output = owned(XRRGetOutputInfo(display, resources.get(), id), XRRFreeOutputInfo);
    if (!output || output->crtc == 0 || output->connection == RR_Disconnected) continue;
    const auto crtc =
        owned(XRRGetCrtcInfo(display, resources.get(), output->crtc), XRRFreeCrtcInfo);
    if (!crtc) continue;
    const SDL_Rect bounds{crtc->x, crtc->y, static_cast<int>(crtc->width),
                          static_cast<int>(crtc->height)};
    Monitor monitor{.name = output->name,
                    .mode = mode_of(*resources, crtc->mode),
                    .width = {static_cast<double>(output->mm_width) / 10},
                    .height = {static_cast<double>(output->mm_height) / 10},
                    .bits = XDefaultDepth(display, screen) == 30 ? 10 : 8,
                    .ramp = ramp_of(display, output->crtc)};
    if ((crtc->rotation & (RR_Rotate_90 | RR_Rotate_270)) != 0) {
      std::swap(monitor.mode.columns, monitor.mode.rows);
      std::swap(monitor.width, monitor.height);
    }
    monitor.scaled = monitor.mode.columns != bounds.w || monitor.mode.rows != bounds.h;
    XWindowAttributes whole{};
    XGetWindowAttributes(display, root, &whole);
    monitor.owns_screen =
        crtc->rotation == RR_Rotate_0 && bounds.w == whole.width && bounds.h == whole.height;
    for (const RRMode mode : std::span(output->modes, output->nmode))
      monitor.modes.push_back(mode_of(*resources, mode));
    found.push_back({monitor,
                     screen == XDefaultScreen(display) && id == XRRGetOutputPrimary(display, root),
                     root, bounds});
  }
}

std::vector<PlacedMonitor> monitors_on(Display* display) {
  std::vector<PlacedMonitor> found;
  int ignored = 0;
  if (XRRQueryExtension(display, &ignored, &ignored) == 0) return found;
  for (int screen = 0; screen < XScreenCount(display); ++screen)
    add_monitors(display, screen, found);
  // This is SDL's order.
  if (const auto primary = std::ranges::find(found, true, &PlacedMonitor::primary);
      primary != found.end())
    std::rotate(found.begin(), primary, primary + 1);
  return found;
}

/// The display is null if the window is not an X window.
std::pair<Display*, XID> native(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (SDL_GetWindowWMInfo(window, &info) != SDL_TRUE || info.subsystem != SDL_SYSWM_X11) return {};
  return {info.info.x11.display, info.info.x11.window};
}

/// Notes X errors while it lives, which would otherwise end the program.
class ErrorTrap {
 public:
  explicit ErrorTrap(Display* display) : display_(display) { sprung() = false; }
  ErrorTrap(const ErrorTrap&) = delete;
  ErrorTrap& operator=(const ErrorTrap&) = delete;
  ~ErrorTrap() { XSetErrorHandler(usual_); }

  [[nodiscard]] bool caught() const {
    XSync(display_, 0);
    return sprung();
  }

 private:
  static bool& sprung() {
    static bool flag = false;
    return flag;
  }

  Display* display_;
  XErrorHandler usual_ = XSetErrorHandler([](Display* /*display*/, XErrorEvent* /*error*/) {
    sprung() = true;
    return 0;
  });
};

/// The window manager's frame around a window, or else the window itself.
XID outermost(Display* display, XID window) {
  XID root = 0;
  XID parent = 0;
  XID* children = nullptr;
  unsigned count = 0;
  if (XQueryTree(display, window, &root, &parent, &children, &count) == 0) return window;
  XFree(children);
  return parent == root ? window : outermost(display, parent);
}

}  // namespace

std::vector<Monitor> find_monitors() {
  std::vector<Monitor> monitors;
  if (const auto display = owned(XOpenDisplay(nullptr), XCloseDisplay)) {
    for (const PlacedMonitor& placed : monitors_on(display.get()))
      monitors.push_back(placed.monitor);
  }
  return monitors;
}

std::optional<Monitor> monitor_of(SDL_Window* window) {
  const auto [display, drawable] = native(window);
  XWindowAttributes shape{};
  if (display == nullptr || XGetWindowAttributes(display, drawable, &shape) == 0)
    return std::nullopt;
  SDL_Point middle{};
  XID child = 0;
  XTranslateCoordinates(display, drawable, shape.root, shape.width / 2, shape.height / 2, &middle.x,
                        &middle.y, &child);
  for (const PlacedMonitor& placed : monitors_on(display)) {
    if (placed.root == shape.root && SDL_PointInRect(&middle, &placed.bounds) == SDL_TRUE)
      return placed.monitor;
  }
  return std::nullopt;
}

bool behind_compositor(SDL_Window* window) {
  const auto [display, drawable] = native(window);
  int ignored = 0;
  XWindowAttributes shape{};
  if (display == nullptr || XCompositeQueryExtension(display, &ignored, &ignored) == 0 ||
      XGetWindowAttributes(display, drawable, &shape) == 0)
    return false;
  const std::string selection =
      "_NET_WM_CM_S" + std::to_string(XScreenNumberOfScreen(shape.screen));
  if (XGetSelectionOwner(display, XInternAtom(display, selection.c_str(), 0)) == 0) return false;
  // A compositor may stand aside for a full screen. Only a window that it handles has a pixmap.
  const XID frame = outermost(display, drawable);
  const ErrorTrap trap(display);
  XFreePixmap(display, XCompositeNameWindowPixmap(display, frame));
  return !trap.caught();
}

void accept_focus(SDL_Window* window, bool accepts) {
  const auto [display, drawable] = native(window);
  if (display == nullptr) return;
  XWMHints hints{.flags = InputHint, .input = accepts ? 1 : 0};
  XSetWMHints(display, drawable, &hints);
  // With WM_TAKE_FOCUS among these, a click would take the keyboard from its owner all the same.
  Atom closing = XInternAtom(display, "WM_DELETE_WINDOW", 0);
  XSetWMProtocols(display, drawable, &closing, 1);
  XFlush(display);
}

bool covered(SDL_Window* window) {
  const auto [display, drawable] = native(window);
  if (display == nullptr) return false;
  // Other programs' windows may close at any moment.
  const ErrorTrap trap(display);
  XWindowAttributes own{};
  const XID frame = outermost(display, drawable);
  XID ignored = 0;
  XID* stack = nullptr;
  unsigned count = 0;
  if (XGetWindowAttributes(display, frame, &own) == 0 ||
      XQueryTree(display, own.root, &ignored, &ignored, &stack, &count) == 0)
    return false;
  const std::unique_ptr<XID, int (*)(void*)> list(stack, XFree);
  const SDL_Rect bounds{own.x, own.y, own.width, own.height};
  for (const XID* above = std::find(stack, stack + count, frame); ++above < stack + count;) {
    XWindowAttributes other{};
    if (XGetWindowAttributes(display, *above, &other) == 0) continue;
    const SDL_Rect place{other.x, other.y, other.width, other.height};
    SDL_Rect hidden{};
    // Window managers keep windows of a pixel or two for their own ends.
    if (other.map_state == IsViewable && other.c_class == InputOutput &&
        SDL_IntersectRect(&bounds, &place, &hidden) == SDL_TRUE && std::min(hidden.w, hidden.h) > 2)
      return true;
  }
  return own.map_state != IsViewable;
}

}  // namespace limen
