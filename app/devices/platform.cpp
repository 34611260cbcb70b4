#include "app/devices/platform.h"

#include <SDL_syswm.h>
#include <SDL_video.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <termios.h>
#include <unistd.h>

#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>

#include "app/devices/monitors.h"

namespace limen {
namespace {

bool schedule(int policy, int priority) {
  const sched_param parameters{priority};
  // Threads and programs started from here stay ordinary.
  return sched_setscheduler(0, policy | SCHED_RESET_ON_FORK, &parameters) == 0;
}

bool lock_memory() {
  // Under a limit, locking future pages as well would make some later allocation fail.
  rlimit limit{};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  return mlockall(MCL_CURRENT | (limit.rlim_cur == RLIM_INFINITY ? MCL_FUTURE | MCL_ONFAULT : 0)) ==
         0;
}

}  // namespace

// The lowest real-time priority is below the kernel's threads for input and graphics.
RealTime::RealTime() : scheduled_(schedule(SCHED_FIFO, 1)), locked_(lock_memory()) {}

RealTime::~RealTime() {
  if (scheduled_) schedule(SCHED_OTHER, 0);
  if (locked_) munlockall();
}

std::string RealTime::description() const {
  return std::string(scheduled_ ? "real-time" : "ordinary") +
         (locked_ ? ", memory locked" : ", memory not locked");
}

std::optional<Instant> key_time(const SDL_SysWMmsg& message, Instant now) {
  if (message.subsystem != SDL_SYSWM_X11) return std::nullopt;
  const XEvent& event = message.msg.x11.event;
  if (event.type != KeyPress && event.type != KeyRelease) return std::nullopt;
  return instant_from_x_time(static_cast<std::uint32_t>(event.xkey.time), now);
}

std::optional<Instant> instant_from_x_time(std::uint32_t milliseconds, Instant now) {
  using std::chrono::microseconds;
  const auto whole = std::chrono::floor<std::chrono::milliseconds>(now);
  const std::chrono::milliseconds age{static_cast<std::uint32_t>(whole.time_since_epoch().count()) -
                                      milliseconds};
  if (age > std::chrono::minutes{1}) return std::nullopt;
  // The middle of the millisecond makes the truncation unbiased.
  return whole - age + microseconds{500};
}

void prepare_for_windows(int monitor) {
  // Xlib would call exit(), and take the program apart under its other threads.
  XSetIOErrorHandler([](Display* /*display*/) -> int {
    static_cast<void>(
        std::fputs("limen: the display has gone. Every finished trial is saved, and a run resumes "
                   "where it stopped.\n",
                   stderr));
    std::_Exit(1);
  });
  // Left to itself, NVIDIA's driver may keep time with the experimenter's monitor.
  if (const std::vector<Monitor> monitors = find_monitors(); monitor <= std::ssize(monitors))
    setenv("__GL_SYNC_DISPLAY_DEVICE", monitors[monitor - 1].name.c_str(), 0);
  // An X input method takes dead keys, such as a German keyboard has in the place of "=", and their
  // times are lost. Xlib opens none if the one named does not exist, but "none" would name its own.
  constexpr std::string_view no_method = "@im=limen-has-none";
  if (const char* method = std::getenv("XMODIFIERS"); method == nullptr || method != no_method)
    setenv("XMODIFIERS", no_method.data(), 1);
  // NVIDIA's driver spins while it waits, and the kernel stops a real-time thread that never
  // sleeps.
  setenv("__GL_YIELD", "USLEEP", 0);
}

std::function<std::optional<Instant>()> flip_waiter(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (SDL_GetWindowWMInfo(window, &info) != SDL_TRUE || info.subsystem != SDL_SYSWM_X11) return {};
  Display* display = info.info.x11.display;
  const auto extensions = reinterpret_cast<const char* (*)(Display*, int)>(
      SDL_GL_GetProcAddress("glXQueryExtensionsString"));
  XWindowAttributes shape{};
  XGetWindowAttributes(display, info.info.x11.window, &shape);
  const char* names =
      extensions != nullptr ? extensions(display, XScreenNumberOfScreen(shape.screen)) : nullptr;
  if (names == nullptr || std::strstr(names, "GLX_OML_sync_control") == nullptr) return {};
  using Count = std::int64_t;
  const auto wait = reinterpret_cast<int (*)(Display*, XID, Count, Count*, Count*, Count*)>(
      SDL_GL_GetProcAddress("glXWaitForSbcOML"));
  return [=, drawable = info.info.x11.window] {
    Count microseconds = 0;
    Count refreshes = 0;
    Count swaps = 0;
    const bool stamped = wait(display, drawable, 0, &microseconds, &refreshes, &swaps) != 0;
    // The extension names no clock. Mesa's is the monotonic one, and any other would be far off.
    const Instant now = Clock::now();
    const bool ours = std::abs(Seconds(now.time_since_epoch()).count() -
                               1e-6 * static_cast<double>(microseconds)) < 1;
    return stamped && ours ? std::optional(Instant{std::chrono::microseconds{microseconds}})
                           : std::nullopt;
  };
}

bool behind_wayland(SDL_Window* window) {
  SDL_SysWMinfo info{};
  SDL_VERSION(&info.version);
  if (SDL_GetWindowWMInfo(window, &info) != SDL_TRUE) return false;
  if (info.subsystem != SDL_SYSWM_X11) return info.subsystem == SDL_SYSWM_WAYLAND;
  // SDL prefers X11, so a Wayland desktop gives it XWayland, whose older versions lack the
  // extension.
  int ignored = 0;
  return XQueryExtension(info.info.x11.display, "XWAYLAND", &ignored, &ignored, &ignored) != 0 ||
         std::getenv("WAYLAND_DISPLAY") != nullptr;
}

void run_at_idle_priority() {
  const sched_param none{};
  sched_setscheduler(0, SCHED_IDLE, &none);
  // Where the kernel shares time out by session, the policy counts only within this one.
  std::ofstream("/proc/self/autogroup") << 19;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
}

void discard_type_ahead() { tcflush(STDIN_FILENO, TCIFLUSH); }

}  // namespace limen
