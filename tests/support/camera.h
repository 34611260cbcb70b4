#pragma once

#include <functional>
#include <string>

namespace limen::test {

/// Stands for a frame's RGB pixels. It leaves out the top and bottom twelfths, as a pilot's window
/// has its mark there.
inline std::size_t fingerprint(const unsigned char* rgb, int columns, int rows,
                               bool top_row_first) {
  const std::size_t row_bytes = std::size_t{3} * columns;
  std::string middle;
  for (int row = rows / 12; row < rows - rows / 12; ++row)
    middle.append(
        reinterpret_cast<const char*>(rgb) + row_bytes * (top_row_first ? row : rows - 1 - row),
        row_bytes);
  return std::hash<std::string>()(middle);
}

}  // namespace limen::test
