#include "app/rig/rig_file.h"

#include "app/store/write_file.h"

namespace limen {

std::optional<std::filesystem::path> save_rig(const std::filesystem::path& path,
                                              const std::string& text) {
  std::optional<std::filesystem::path> earlier;
  if (is_regular_file(path)) {
    earlier = path.string() + ".old";
    copy_file(path, *earlier, std::filesystem::copy_options::overwrite_existing);
  }
  // A lab's accounts may each have a link to one rig.
  write_file(is_symlink(path) ? weakly_canonical(path) : path, text);
  return earlier;
}

}  // namespace limen
