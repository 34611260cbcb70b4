#pragma once

#include <filesystem>

#include "app/devices/descriptor.h"

namespace limen {

/// Of a file or a folder. It also drops the cached pages, so that the next read is from the disk.
void sync_to_disk(const std::filesystem::path& path);

/// Marks an observer's file as being written to, creating it if need be. The system drops the mark
/// when the process ends, however it ends. Close the database first: closing any descriptor of a
/// file drops SQLite's locks on it.
class FileLock {
 public:
  explicit FileLock(const std::filesystem::path& path);

 private:
  Descriptor descriptor_;
};

}  // namespace limen
