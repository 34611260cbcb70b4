#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "stimuli/gamma.h"
#include "stimuli/geometry.h"
#include "stimuli/render/gl_object.h"
#include "stimuli/render/moment.h"

namespace limen {

/// The display that is drawn for.
struct Surface {
  Geometry geometry;
  GammaCurve gamma;
  Pixels scale = pixels_per_degree(geometry);
};

/// One run through a scene's items.
struct Pass {
  Luminance background;
  Moment moment;
  /// Into the `Layer`, in linear light. Otherwise onto the screen, as gray codes.
  bool layered = false;
};

template <class... Numbers>
std::array<float, sizeof...(Numbers)> floats(Numbers... numbers) {
  return {static_cast<float>(numbers)...};
}

/// The inverse of the gamma curve, which `code_for` in shaders reads from texture unit 0.
GlObject bind_inverse_gamma(const GammaCurve& gamma);

/// Where shaders read `image` from.
inline constexpr int image_unit = 1;
/// A new texture, which is left bound there.
GlObject upload_image(GLint format, int columns, int rows, GLenum channels, GLenum type,
                      const void* texels);

/// A fragment shader from assets/shaders. It is compiled for each kind of pass on first use.
class Program {
 public:
  Program(const Surface& surface, std::string_view fragment_shader, std::string defines = "",
          std::string_view vertex_shader = "quad.vert");

  /// Makes this the program that glUniform calls and drawing go to.
  void use(const Pass& pass);
  /// As it was last used.
  [[nodiscard]] GLint uniform(const char* name) const;

 private:
  struct Linked {
    GlObject program;
    GLint background, noise_key;
  };

  [[nodiscard]] Linked link(bool layered) const;

  const Surface* surface_;
  std::string_view fragment_shader_, vertex_shader_;
  std::string defines_;
  std::optional<Linked> direct_, layered_;
  GLuint in_use_ = 0;
};

}  // namespace limen
