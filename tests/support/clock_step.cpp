// Preloaded into limen, this puts the time of day an hour back while CLOCK_STEP_FILE exists.

#include <dlfcn.h>
#include <sys/time.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved.
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  static const auto real =
      reinterpret_cast<int (*)(clockid_t, timespec*)>(dlsym(RTLD_NEXT, "clock_gettime"));
  const int status = real(clock, time);
  if (clock == CLOCK_REALTIME && access(std::getenv("CLOCK_STEP_FILE"), F_OK) == 0)
    time->tv_sec -= 3600;
  return status;
}

extern "C" int gettimeofday(timeval* time, void* /*zone*/) noexcept {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  *time = {now.tv_sec, now.tv_nsec / 1000};
  return 0;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
