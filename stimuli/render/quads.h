#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "stimuli/render/program.h"
#include "stimuli/render/vertex_stream.h"

namespace limen {

/// A parallelogram on the screen, and all that its shader knows of the item in it.
struct Quad {
  /// A bevel of 0.293 would just touch the circle inside a square.
  static constexpr float round_bevel = 0.285F;

  /// In pixels.
  std::array<float, 2> centre{};
  /// The share of each side that is cut off at a corner.
  float bevel = 0;
  /// In cd/m²: how far the item is from the background.
  float strength = 0;
  /// From the centre to the middles of two neighbouring sides.
  std::array<float, 4> axes{};
  std::array<float, 4> first{}, second{};
  std::array<std::uint32_t, 4> whole{};
};

/// Takes in every pixel that this rectangle touches.
Quad quad_round(const Surface& surface, Pixels centre, Offset half_size, Angle turn = {});
/// Exactly these pixels. Edges between pixels leave the driver no choice of which to fill.
Quad quad_between(Pixels low, Pixels high);

/// How one item is drawn on one frame.
struct Stroke {
  /// Patterns add in any order, so those with one shader take a turn together. Marks come last.
  static constexpr int last_turn = 4;

  Quad quad;
  Program* program = nullptr;
  GLuint image = 0;
  int turn = last_turn;
  bool layered = false;

  [[nodiscard]] bool has_quad() const { return program != nullptr; }
};

/// Draws each run of strokes that share a shader and an image in one call.
class Quads {
 public:
  Quads();

  void reserve(std::size_t count) { waiting_.reserve(count); }
  void add(const Stroke& stroke, const Pass& pass);
  void flush(const Pass& pass);

 private:
  VertexStream stream_;
  std::vector<Quad> waiting_;
  Program* program_ = nullptr;
  GLuint image_ = 0;
};

}  // namespace limen
