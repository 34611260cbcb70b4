#pragma once

#include <memory>
#include <span>
#include <vector>

#include "stimuli/render/quads.h"
#include "stimuli/scene.h"

namespace limen {

class PicturePainter {
 public:
  explicit PicturePainter(const Surface& surface);

  /// Uploads each picture at the sizes that it is shown at. Earlier ones stay while there is room.
  void prepare(std::span<const Scene* const> scenes);
  Stroke stroke(const Picture& picture, const Pass& pass);

  /// The textures that the last scenes to be prepared may draw it from.
  [[nodiscard]] std::vector<GLuint> images_of(const Picture& picture) const;

 private:
  struct Size {
    int columns = 0, rows = 0;
    bool operator==(const Size&) const = default;
  };

  struct Copy {
    std::weak_ptr<const Bitmap> bitmap;
    Size size;
    GlObject image;
    /// Which call of `prepare` last asked for it.
    std::size_t wanted = 0;

    [[nodiscard]] bool is_of(const Picture& picture) const;
  };

  /// As on the screen, but no larger than the bitmap.
  [[nodiscard]] Size best_size(const Picture& picture) const;
  void want(const Picture& picture, Size size);
  void want_courses(const Scene& scene, std::size_t item);

  const Surface* surface_;
  Program program_;
  std::vector<Copy> copies_;
  std::size_t preparations_ = 0;
};

}  // namespace limen
