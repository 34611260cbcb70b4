#include "tests/support/x_client.h"

#include <X11/Xutil.h>
#include <X11/extensions/Xcomposite.h>
#include <X11/extensions/Xrandr.h>

#include <bit>
#include <cmath>
#include <vector>

namespace limen::test {
namespace {

Display* native(const std::shared_ptr<void>& display) {
  return static_cast<Display*>(display.get());
}

auto resources_of(Display* display) {
  return std::shared_ptr<XRRScreenResources>(
      XRRGetScreenResources(display, XDefaultRootWindow(display)), XRRFreeScreenResources);
}

/// Of a square, with the greatest code that there could be.
std::pair<std::vector<int>, int> green_codes(Display* display, int left, int top, int side) {
  XImage* image =
      XGetImage(display, XDefaultRootWindow(display), left, top, side, side, AllPlanes, ZPixmap);
  const unsigned long mask = image->green_mask;
  std::vector<int> codes(static_cast<std::size_t>(side) * side);
  for (int pixel = 0; pixel < side * side; ++pixel)
    codes[pixel] = static_cast<int>((XGetPixel(image, pixel % side, pixel / side) & mask) >>
                                    std::countr_zero(mask));
  XDestroyImage(image);
  return {codes, static_cast<int>(mask >> std::countr_zero(mask))};
}

}  // namespace

XClient::XClient(const std::string& display)
    : display_(XOpenDisplay(display.c_str()), XCloseDisplay) {}

double XClient::luminance(double gamma, double black, double white) const {
  constexpr int side = 100;
  Display* display = native(display_);
  const auto [codes, top] = green_codes(display, (XDisplayWidth(display, 0) - side) / 2,
                                        (XDisplayHeight(display, 0) - side) / 2, side);
  double sum = 0;
  for (const int code : codes) sum += std::pow(1.0 * code / top, gamma);
  return black + (white - black) * sum / (side * side);
}

int XClient::code_at(int x, int y) const { return green_codes(native(display_), x, y, 1).first[0]; }

int XClient::count(unsigned long colour, int left, int top, int width, int height) const {
  Display* display = native(display_);
  XImage* image =
      XGetImage(display, XDefaultRootWindow(display), left, top, width, height, AllPlanes, ZPixmap);
  int found = 0;
  for (int pixel = 0; pixel < width * height; ++pixel)
    found += (XGetPixel(image, pixel % width, pixel / width) & 0xFFFFFFU) == colour ? 1 : 0;
  XDestroyImage(image);
  return found;
}

std::string XClient::focused() const {
  Window window = 0;
  int ignored = 0;
  char* name = nullptr;
  XGetInputFocus(native(display_), &window, &ignored);
  // The window may have closed since.
  XSetErrorHandler([](Display* /*display*/, XErrorEvent* /*error*/) { return 0; });
  if (window <= PointerRoot || XFetchName(native(display_), window, &name) == 0) return "";
  return std::unique_ptr<char, int (*)(void*)>(name, XFree).get();
}

void XClient::dim_blue(double factor) const {
  Display* display = native(display_);
  const RRCrtc crtc = resources_of(display)->crtcs[0];
  XRRCrtcGamma* ramp = XRRGetCrtcGamma(display, crtc);
  for (int entry = 0; entry < ramp->size; ++entry) {
    ramp->red[entry] = ramp->green[entry] =
        static_cast<unsigned short>(65535 * entry / (ramp->size - 1));
    ramp->blue[entry] = static_cast<unsigned short>(factor * ramp->red[entry]);
  }
  XRRSetCrtcGamma(display, crtc, ramp);
  XRRFreeGamma(ramp);
  XSync(display, 0);
}

void XClient::become_compositor(bool redirect) const {
  Display* display = native(display_);
  const Window root = XDefaultRootWindow(display);
  XSetSelectionOwner(display, XInternAtom(display, "_NET_WM_CM_S0", 0),
                     XCreateSimpleWindow(display, root, 0, 0, 1, 1, 0, 0, 0), CurrentTime);
  if (redirect) XCompositeRedirectSubwindows(display, root, CompositeRedirectManual);
  XSync(display, 0);
}

void XClient::show_window(int x, int y) const {
  Display* display = native(display_);
  XMapRaised(display,
             XCreateSimpleWindow(display, XDefaultRootWindow(display), x, y, 200, 80, 0, 0, 0));
  XSync(display, 0);
}

void XClient::set_mode(int columns, int rows, double megahertz, int total_columns,
                       int total_rows) const {
  Display* display = native(display_);
  std::string name = std::to_string(megahertz);
  XRRModeInfo info{.width = static_cast<unsigned>(columns),
                   .height = static_cast<unsigned>(rows),
                   .dotClock = static_cast<unsigned long>(std::lround(1e6 * megahertz)),
                   .hTotal = static_cast<unsigned>(total_columns),
                   .vTotal = static_cast<unsigned>(total_rows),
                   .name = name.data(),
                   .nameLength = static_cast<unsigned>(name.size())};
  const RRMode mode = XRRCreateMode(display, XDefaultRootWindow(display), &info);
  XRRAddOutputMode(display, resources_of(display)->outputs[0], mode);
  const auto resources = resources_of(display);
  XRRSetCrtcConfig(display, resources.get(), resources->crtcs[0], CurrentTime, 0, 0, mode,
                   RR_Rotate_0, resources->outputs, 1);
}

}  // namespace limen::test
