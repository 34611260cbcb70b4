#pragma once

#include <string>
#include <vector>

namespace limen::test {

/// Each has a folder of inputs under tests/fuzz.
std::vector<std::string> reader_names();
/// Has one of limen's readers take these bytes as a user's file, and gives its refusal or
/// "accepted". Anything else that it throws is a fault.
std::string read_as(const std::string& reader, const std::string& bytes);

}  // namespace limen::test
