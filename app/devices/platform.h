#pragma once

// Small calls that only X11 or Linux has.

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "app/devices/station.h"

struct SDL_SysWMmsg;
struct SDL_Window;

namespace limen {

/// When the X server saw a key go down or up, if this is such a message.
std::optional<Instant> key_time(const SDL_SysWMmsg& message, Instant now);

/// An X server stamps events in whole milliseconds of the monotonic clock, in 32 bits that wrap.
/// One on another computer has another clock, and its stamps give nothing.
std::optional<Instant> instant_from_x_time(std::uint32_t milliseconds, Instant now);

/// Call before SDL starts, and before any thread that might read the environment. The monitor
/// counts from 1.
void prepare_for_windows(int monitor);

/// Where the driver has GLX_OML_sync_control, a function that waits until the last swap is on
/// screen and says when it appeared. Such drivers queue frames, so that finishing proves nothing.
/// It gives none if the driver fails to, or has another clock.
std::function<std::optional<Instant>()> flip_waiter(SDL_Window* window);

/// Whether a Wayland compositor stands between the window and the screen.
bool behind_wayland(SDL_Window* window);

/// While it lives, this thread runs ahead of all ordinary ones and no page of limen is swapped out,
/// as far as the system allows.
class RealTime {
 public:
  RealTime();
  RealTime(const RealTime&) = delete;
  RealTime& operator=(const RealTime&) = delete;
  ~RealTime();

  /// Such as "real-time, memory locked".
  [[nodiscard]] std::string description() const;

 private:
  bool scheduled_, locked_;
};

/// This process then gets only the time that nothing else wants, and ends when its parent does.
void run_at_idle_priority();

/// Drops keys that were typed at the terminal before a question was asked.
void discard_type_ahead();

}  // namespace limen
