#include "app/devices/monitors.h"

#include <SDL_rect.h>
#include <X11/extensions/Xrandr.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <span>

#include "app/devices/x_window.h"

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
  const auto [display, drawable] = x_window_of(window);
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

}  // namespace limen
