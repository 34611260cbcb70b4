#include "paradigms/key.h"

#include <fmt/core.h>

#include <algorithm>

#include "paradigms/input/setting.h"

namespace limen {
namespace {

constexpr int first_usage = 4;

/// In the order of the HID keyboard page, from `first_usage`.
const Names& key_names() {
  // clang-format off
  static const Names names{
      "a", "b", "c", "d", "e", "f", "g", "h", "i", "j", "k", "l", "m", "n", "o", "p", "q", "r", "s",
      "t", "u", "v", "w", "x", "y", "z", "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
      "return", "escape", "backspace", "tab", "space", "minus", "equals", "left-bracket",
      "right-bracket", "backslash", "non-us-hash", "semicolon", "apostrophe", "grave", "comma",
      "period", "slash", "caps-lock", "f1", "f2", "f3", "f4", "f5", "f6", "f7", "f8", "f9", "f10",
      "f11", "f12", "print-screen", "scroll-lock", "pause", "insert", "home", "page-up", "delete",
      "end", "page-down", "right", "left", "down", "up", "num-lock", "keypad-divide",
      "keypad-multiply", "keypad-minus", "keypad-plus", "keypad-enter", "keypad-1", "keypad-2",
      "keypad-3", "keypad-4", "keypad-5", "keypad-6", "keypad-7", "keypad-8", "keypad-9",
      "keypad-0", "keypad-period"};
  // clang-format on
  return names;
}

}  // namespace

std::string name_of(Key key) {
  const int index = static_cast<int>(key) - first_usage;
  if (index < 0 || index >= std::ssize(key_names())) {
    return fmt::format("usage-{}", static_cast<int>(key));
  }
  return std::string(key_names()[index]);
}

Key read_key(const Setting& setting) {
  const auto found = std::ranges::find(key_names(), setting.word());
  if (found == key_names().end()) {
    setting.refuse(fmt::format("'{}' is not a key", setting.text()),
                   "Name its position on a US keyboard, such as z, 5, minus, equals, left or "
                   "keypad-1");
  }
  const auto key = static_cast<Key>(first_usage + (found - key_names().begin()));
  if (key == Key::escape) setting.refuse("Escape pauses the run", "Choose another key");
  return key;
}

std::vector<Key> read_new_keys(std::span<const Setting> names, std::vector<Key>& used) {
  std::vector<Key> keys;
  for (const Setting& name : names) {
    keys.push_back(read_key(name));
    if (std::ranges::count(used, keys.back()) > 0)
      name.refuse("this key is listed twice", "Change one");
    used.push_back(keys.back());
  }
  return keys;
}

}  // namespace limen
