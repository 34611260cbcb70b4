#include "app/devices/x_window.h"

#include <SDL_syswm.h>
#include <X11/Xutil.h>
#include <X11/extensions/Xcomposite.h>

#include <algorithm>
#include <memory>
#include <string>

namespace limen {
namespace {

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

std::pair<Display*, XID> x_window_of(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (SDL_GetWindowWMInfo(window, &info) != SDL_TRUE || info.subsystem != SDL_SYSWM_X11) return {};
  return {info.info.x11.display, info.info.x11.window};
}

bool behind_compositor(SDL_Window* window) {
  const auto [display, drawable] = x_window_of(window);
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
  const auto [display, drawable] = x_window_of(window);
  if (display == nullptr) return;
  XWMHints hints{.flags = InputHint, .input = accepts ? 1 : 0};
  XSetWMHints(display, drawable, &hints);
  // With WM_TAKE_FOCUS among these, a click would take the keyboard from its owner all the same.
  Atom closing = XInternAtom(display, "WM_DELETE_WINDOW", 0);
  XSetWMProtocols(display, drawable, &closing, 1);
  XFlush(display);
}

bool covered(SDL_Window* window) {
  const auto [display, drawable] = x_window_of(window);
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
