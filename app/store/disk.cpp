#include "app/store/disk.h"

#include <fcntl.h>
#include <unistd.h>

#include <system_error>

namespace limen {

void sync_to_disk(const std::filesystem::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  // Some network file systems cannot sync a folder.
  if (!file.is_open() || (fsync(file.number()) != 0 && errno != EINVAL))
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  posix_fadvise(file.number(), 0, 0, POSIX_FADV_DONTNEED);
}

FileLock::FileLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
  if (!descriptor_.is_open()) {
    throw std::runtime_error("cannot write to " + path.string() + ": " +
                             std::generic_category().message(errno) +
                             ". Check that it and its folder can be written.");
  }
  // SQLite locks 512 bytes from 1 GiB, and keeps no data in that page. This byte is just past
  // them. Unlike flock, a byte lock stays out of SQLite's way on a network share.
  constexpr off_t spare_byte = 0x40000000 + 512;
  const struct flock lock {
    .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = spare_byte, .l_len = 1
  };
  if (fcntl(descriptor_.number(), F_OFD_SETLK, &lock) == 0) return;
  if (errno == EAGAIN || errno == EACCES) {
    throw std::runtime_error(path.string() +
                             " is in use by another run of limen. End that one first.");
  }
  throw std::system_error(errno, std::generic_category(), "cannot lock " + path.string());
}

}  // namespace limen
