#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "stimuli/gamma.h"
#include "stimuli/geometry.h"
#include "stimuli/render/moment.h"
#include "stimuli/scene.h"

namespace limen {

/// 8-bit RGB, with the top row first.
struct Image {
  int columns = 0, rows = 0;
  std::vector<std::uint8_t> rgb;
  bool operator==(const Image&) const = default;
};

/// Draws scenes into the current OpenGL 3.3 context, which must outlive it. Gamma is applied in
/// the shaders: the video card's own table is never touched.
class Renderer {
 public:
  Renderer(const Geometry& geometry, const GammaCurve& gamma);
  ~Renderer();

  /// Does all that `draw` must not do for these scenes: allocating, and uploading glyphs.
  void prepare(std::span<const Scene* const> scenes);
  void draw(const Scene& scene, Moment moment);
  /// Adds a scene's items to what has been drawn.
  void draw_over(const Scene& scene, Moment moment);
  /// Returns once all drawing is done.
  static void finish();
  /// Returns once the buffer swap that was just asked for has happened.
  static void finish_swap();

  [[nodiscard]] Image read_pixels() const;
  /// One row, counted from the bottom, at its full depth. A pixel that is not gray gives -1.
  [[nodiscard]] std::vector<int> read_codes(int row) const;
  [[nodiscard]] static std::string driver();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace limen
