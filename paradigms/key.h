#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace limen {

class Setting;

/// A position on the keyboard, whatever the layout: its USB HID usage, which is also SDL's
/// scancode.
enum class Key : std::uint16_t { escape = 41, space = 44 };

/// What a US keyboard has printed at that position.
std::string name_of(Key key);
Key read_key(const Setting& setting);
/// Refuses a key that is already `used`, and adds the others to those.
std::vector<Key> read_new_keys(std::span<const Setting> names, std::vector<Key>& used);

}  // namespace limen
