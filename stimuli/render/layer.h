#pragma once

#include <optional>
#include <span>
#include <vector>

#include "stimuli/render/quads.h"

namespace limen {

/// A screen of floats, in which items that overlap are combined in linear light before gamma and
/// dither. An item that meets no other skips it, which saves a software renderer half the work.
class Layer {
 public:
  explicit Layer(const Surface& surface);

  /// Marks as layered each stroke that may share a pixel with another.
  void take_overlapping(std::span<Stroke> strokes);
  /// Clears the layer, and sends drawing to it.
  void open();
  /// Sends drawing back, and shows the layered strokes there.
  void close(std::span<const Stroke> strokes, Quads& quads, const Pass& pass);

 private:
  /// A box and a circle, each of which holds a stroke's quad.
  struct Footprint {
    explicit Footprint(const Quad& quad);

    float x, y, half_width, half_height, radius = 0;
    Stroke* stroke = nullptr;

    [[nodiscard]] float left() const { return x - half_width; }
    [[nodiscard]] bool meets(const Footprint& other) const;
  };

  const Surface* surface_;
  Program program_;
  std::optional<GlObject> image_;
  GlObject frame_{generated(glGenFramebuffers),
                  [](GLuint name) { glDeleteFramebuffers(1, &name); }};
  GLint screen_ = 0;
  std::vector<Footprint> footprints_;
};

}  // namespace limen
