// Preloaded into limen, this makes Xvfb's buffer swaps wait for a retrace, as a monitor's do.

#include <dlfcn.h>

#include <chrono>
#include <cstdlib>
#include <thread>

struct SDL_Window;

// NOLINTNEXTLINE(readability-identifier-naming): the name is SDL's.
extern "C" void SDL_GL_SwapWindow(SDL_Window* window) {
  using Clock = std::chrono::steady_clock;
  static const auto swap =
      reinterpret_cast<void (*)(SDL_Window*)>(dlsym(RTLD_NEXT, "SDL_GL_SwapWindow"));
  static const Clock::duration period = Clock::duration(std::chrono::seconds{1}) /
                                        std::strtol(std::getenv("RETRACE_HZ"), nullptr, 10);
  swap(window);
  const Clock::time_point retrace{(Clock::now().time_since_epoch() / period + 1) * period};
  // Waking from sleep is less punctual than a monitor, so the last stretch is spent awake.
  std::this_thread::sleep_until(retrace - std::chrono::milliseconds{2});
  while (Clock::now() < retrace) {
  }
}
