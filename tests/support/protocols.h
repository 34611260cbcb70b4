#pragma once

#include <string>

#include "paradigms/protocol.h"
#include "tests/support/files.h"

namespace limen::test {

/// The reference rig with one edit.
inline Rig rig_with(std::string_view from, std::string_view to) {
  return parse_rig({"rig.yaml", edited(reference_rig().source.text, from, to)}, {});
}

inline Protocol protocol_from(const std::string& text, const Rig& rig = reference_rig()) {
  return parse_protocol({"study.yaml", text}, rig);
}

/// Two staircase sessions of 12 trials and two test sessions of 6, with no practice or rests.
inline std::string short_study() { return contents(source_file("tests/support/short.yaml")); }

}  // namespace limen::test
