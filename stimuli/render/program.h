#pragma once

#include <string>
#include <string_view>

#include "stimuli/gamma.h"
#include "stimuli/geometry.h"
#include "stimuli/render/gl_object.h"

namespace limen {

/// The inverse of the gamma curve, which stays bound to texture unit 0 for `code_for` in shaders.
GlObject bind_inverse_gamma(const GammaCurve& gamma);

/// A fragment shader from assets/shaders that paints in linear luminance.
class Program {
 public:
  Program(std::string_view fragment_shader, const Geometry& geometry, const GammaCurve& gamma,
          const std::string& defines = "", std::string_view vertex_shader = "rectangle.vert");

  [[nodiscard]] GLint uniform(const char* name) const;
  /// Makes this the program that glUniform calls and `paint` go to.
  void use(Luminance background) const;
  /// Paints every pixel whose centre is within `half_size` of `centre`.
  void paint(Pixels centre, Pixels half_size) const;

 private:
  GlObject program_;
  Pixels screen_;
  GLint corners_ = -1, background_ = -1;
};

}  // namespace limen
