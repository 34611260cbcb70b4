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
  write_file(path, text);
  return earlier;
}

}  // namespace limen
