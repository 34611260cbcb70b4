#include "stimuli/render/canvas.h"

#include <epoxy/egl.h>

#include <array>
#include <stdexcept>

namespace limen {
namespace {

bool make_current(EGLDisplay display, const Geometry& geometry) {
  const std::array format{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                          EGL_NONE};
  const std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
  const std::array size{EGL_WIDTH, geometry.columns, EGL_HEIGHT, geometry.rows, EGL_NONE};
  std::array<EGLConfig, 512> configs{};
  EGLint count = 0;
  if (eglInitialize(display, nullptr, nullptr) != EGL_TRUE) return false;
  eglBindAPI(EGL_OPENGL_API);
  eglChooseConfig(display, format.data(), configs.data(), configs.size(), &count);
  // EGL takes a bit depth as a minimum and lists deeper formats first, so look for exactly 8.
  for (int index = 0; index < count; ++index) {
    EGLint bits = 0;
    eglGetConfigAttrib(display, configs[index], EGL_RED_SIZE, &bits);
    if (bits != 8) continue;
    EGLSurface surface = eglCreatePbufferSurface(display, configs[index], size.data());
    EGLContext context = eglCreateContext(display, configs[index], EGL_NO_CONTEXT, version.data());
    return context != EGL_NO_CONTEXT && surface != EGL_NO_SURFACE &&
           eglMakeCurrent(display, surface, surface, context) == EGL_TRUE;
  }
  return false;
}

EGLDisplay open_display() {
  if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
    return eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
  }
  return EGL_NO_DISPLAY;
}

}  // namespace

Canvas::Canvas(const Geometry& geometry) : display_(open_display()) {
  if (display_ == EGL_NO_DISPLAY || !make_current(display_, geometry)) {
    throw std::runtime_error(
        "could not start OpenGL 3.3 without a window. Install the packages libegl1, libegl-mesa0 "
        "and libgl1-mesa-dri.");
  }
}

Canvas::~Canvas() {
  eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglTerminate(display_);  // Frees the surface and the context.
}

}  // namespace limen
