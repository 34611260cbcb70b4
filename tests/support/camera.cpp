// Preloaded into limen, this adds the fingerprint of each frame that it shows to CAMERA_FILE.

#include "tests/support/camera.h"

#include <dlfcn.h>

#include <cstdlib>
#include <fstream>
#include <vector>

struct SDL_Window;

namespace {

template <class Function>
Function* next(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): the name is SDL's.
extern "C" void SDL_GL_SwapWindow(SDL_Window* window) {
  constexpr unsigned rgb = 0x1907;
  constexpr unsigned unsigned_byte = 0x1401;
  int columns = 0;
  int rows = 0;
  next<void(SDL_Window*, int*, int*)>("SDL_GL_GetDrawableSize")(window, &columns, &rows);
  std::vector<unsigned char> pixels(std::size_t{4} * columns * rows);
  reinterpret_cast<void (*)(int, int, int, int, unsigned, unsigned, void*)>(
      next<void*(const char*)>("SDL_GL_GetProcAddress")("glReadPixels"))(
      0, 0, columns, rows, rgb, unsigned_byte, pixels.data());
  std::ofstream(std::getenv("CAMERA_FILE"), std::ios::app)
      << limen::test::fingerprint(pixels.data(), columns, rows, false) << '\n';
  next<void(SDL_Window*)>("SDL_GL_SwapWindow")(window);
}
