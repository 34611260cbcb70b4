#pragma once

#include <filesystem>
#include <optional>

#include "app/devices/descriptor.h"
#include "app/devices/station.h"

namespace limen {

/// A keyboard or button box read through evdev, whose keys the kernel stamps as they arrive.
class Keyboard {
 public:
  /// Takes it away from the desktop for as long as this lives.
  static Keyboard open(const std::filesystem::path& device);
  /// From a source of `input_event`s on the monotonic clock, which does not block.
  explicit Keyboard(Descriptor events) : events_(std::move(events)) {}

  /// Gives `device_lost` once, if it is unplugged or the kernel drops events.
  std::optional<InputEvent> poll();
  [[nodiscard]] bool lost() const { return !events_.is_open(); }

 private:
  Descriptor events_;
};

/// None for a key that no protocol can name.
std::optional<Key> key_from_evdev(int code);

}  // namespace limen
