#include "app/devices/keyboard.h"

#include <fcntl.h>
#include <linux/input.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <array>

#include "app/devices/link.h"

namespace limen {

std::optional<Key> key_from_evdev(int code) {
  constexpr int first_usage = 4;
  // In the order of the HID keyboard page. Linux makes one key of backslash and non-US hash.
  // clang-format off
  static constexpr std::array codes{
      KEY_A, KEY_B, KEY_C, KEY_D, KEY_E, KEY_F, KEY_G, KEY_H, KEY_I, KEY_J, KEY_K, KEY_L, KEY_M,
      KEY_N, KEY_O, KEY_P, KEY_Q, KEY_R, KEY_S, KEY_T, KEY_U, KEY_V, KEY_W, KEY_X, KEY_Y, KEY_Z,
      KEY_1, KEY_2, KEY_3, KEY_4, KEY_5, KEY_6, KEY_7, KEY_8, KEY_9, KEY_0, KEY_ENTER, KEY_ESC,
      KEY_BACKSPACE, KEY_TAB, KEY_SPACE, KEY_MINUS, KEY_EQUAL, KEY_LEFTBRACE, KEY_RIGHTBRACE,
      KEY_BACKSLASH, KEY_BACKSLASH, KEY_SEMICOLON, KEY_APOSTROPHE, KEY_GRAVE, KEY_COMMA, KEY_DOT,
      KEY_SLASH, KEY_CAPSLOCK, KEY_F1, KEY_F2, KEY_F3, KEY_F4, KEY_F5, KEY_F6, KEY_F7, KEY_F8,
      KEY_F9, KEY_F10, KEY_F11, KEY_F12, KEY_SYSRQ, KEY_SCROLLLOCK, KEY_PAUSE, KEY_INSERT, KEY_HOME,
      KEY_PAGEUP, KEY_DELETE, KEY_END, KEY_PAGEDOWN, KEY_RIGHT, KEY_LEFT, KEY_DOWN, KEY_UP,
      KEY_NUMLOCK, KEY_KPSLASH, KEY_KPASTERISK, KEY_KPMINUS, KEY_KPPLUS, KEY_KPENTER, KEY_KP1,
      KEY_KP2, KEY_KP3, KEY_KP4, KEY_KP5, KEY_KP6, KEY_KP7, KEY_KP8, KEY_KP9, KEY_KP0, KEY_KPDOT};
  // clang-format on
  const auto* found = std::ranges::find(codes, code);
  if (found == codes.end()) return std::nullopt;
  return static_cast<Key>(first_usage + (found - codes.begin()));
}

Keyboard Keyboard::open(const std::filesystem::path& device) {
  Descriptor events = open_device(device, O_RDONLY, "input");
  int clock = CLOCK_MONOTONIC;
  if (ioctl(events.number(), EVIOCSCLOCKID, &clock) != 0) {
    throw DeviceError(
        device.string() +
        " is not an input device. Give one that ends in -event-kbd, from /dev/input/by-id.");
  }
  if (ioctl(events.number(), EVIOCGRAB, 1) != 0)
    throw DeviceError(device.string() + " is held by another program. End that one first.");
  // Changing the clock may have queued a report of dropped events.
  for (input_event stale{}; read(events.number(), &stale, sizeof stale) > 0;) {
  }
  return Keyboard(std::move(events));
}

std::optional<InputEvent> Keyboard::poll() {
  using Kind = InputEvent::Kind;
  while (!lost()) {
    input_event event{};
    const ssize_t size = read(events_.number(), &event, sizeof event);
    if (size < 0 && (errno == EAGAIN || errno == EINTR)) break;
    if (size != sizeof event || (event.type == EV_SYN && event.code == SYN_DROPPED)) {
      events_ = Descriptor();
      return InputEvent{Kind::device_lost, Clock::now()};
    }
    const std::optional<Key> key = event.type == EV_KEY ? key_from_evdev(event.code) : std::nullopt;
    if (!key) continue;
    const Kind press = event.value == 1 ? Kind::key_down : Kind::key_repeat;
    return InputEvent{event.value == 0 ? Kind::key_up : press,
                      Instant{std::chrono::seconds{event.input_event_sec} +
                              std::chrono::microseconds{event.input_event_usec}},
                      *key};
  }
  return std::nullopt;
}

}  // namespace limen
