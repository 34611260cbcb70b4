// Preloaded into limen, this gives Xvfb a monitor's retrace at RETRACE_HZ. RETRACE_DRIVER says how
// the driver behaves:
//   blocking  a swap returns when its frame appears;
//   queueing  a swap returns as soon as there is room among two waiting frames;
//   oml       the same, but with GLX_OML_sync_control, as Mesa has.

#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <thread>

struct SDL_Window;

namespace {

using Clock = std::chrono::steady_clock;

Clock::time_point last_retrace;

std::string_view driver() { return std::getenv("RETRACE_DRIVER"); }

void wait_for(Clock::time_point time) {
  // Waking from sleep is less punctual than a monitor, so the last stretch is spent awake.
  std::this_thread::sleep_until(time - std::chrono::milliseconds{2});
  while (Clock::now() < time) {
  }
}

const char* extensions(void* /*display*/, int /*screen*/) { return "GLX_OML_sync_control"; }

int wait_for_sbc(void* /*display*/, unsigned long /*drawable*/, std::int64_t /*target*/,
                 std::int64_t* ust, std::int64_t* /*msc*/, std::int64_t* /*sbc*/) {
  std::this_thread::sleep_until(last_retrace);
  *ust = std::chrono::floor<std::chrono::microseconds>(last_retrace).time_since_epoch().count();
  return 1;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the names are SDL's.
extern "C" void SDL_GL_SwapWindow(SDL_Window* window) {
  const auto period = Clock::duration(std::chrono::seconds{1}) /
                      std::strtol(std::getenv("RETRACE_HZ"), nullptr, 10);
  reinterpret_cast<void (*)(SDL_Window*)>(dlsym(RTLD_NEXT, "SDL_GL_SwapWindow"))(window);
  last_retrace = Clock::time_point{
      (std::max(Clock::now(), last_retrace).time_since_epoch() / period + 1) * period};
  wait_for(last_retrace - (driver() == "blocking" ? 0 : 2) * period);
}

extern "C" void* SDL_GL_GetProcAddress(const char* name) {
  const std::string_view wanted = driver() == "oml" ? name : "";
  if (wanted == "glXQueryExtensionsString") return reinterpret_cast<void*>(extensions);
  if (wanted == "glXWaitForSbcOML") return reinterpret_cast<void*>(wait_for_sbc);
  return reinterpret_cast<void* (*)(const char*)>(dlsym(RTLD_NEXT, "SDL_GL_GetProcAddress"))(name);
}
// NOLINTEND(readability-identifier-naming)
