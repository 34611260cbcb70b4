#pragma once

// What the X server says of one of limen's windows.

#include <utility>

struct SDL_Window;
// Xlib's own name for a Display. Its header would bring macros such as None and Status.
struct _XDisplay;  // NOLINT(bugprone-reserved-identifier,readability-identifier-naming)

namespace limen {

/// The display is null if the window is not an X window.
std::pair<_XDisplay*, unsigned long> x_window_of(SDL_Window* window);
/// Whether a compositor is drawing this window's frames for it, at times of its own.
bool behind_compositor(SDL_Window* window);
/// Whether another window, such as a notification, hides any of this one.
bool covered(SDL_Window* window);
/// Whether the window manager may give it the keyboard, as when it is clicked.
void accept_focus(SDL_Window* window, bool accepts);

}  // namespace limen
