#pragma once

#include <epoxy/gl.h>

#include <utility>

namespace limen {

/// Owns one OpenGL name. It must not outlive the context that made it.
class GlObject {
 public:
  using Release = void (*)(GLuint);

  GlObject(GLuint name, Release release) : name_(name), release_(release) {}
  GlObject(GlObject&& other) noexcept
      : name_(std::exchange(other.name_, 0)), release_(other.release_) {}
  GlObject& operator=(GlObject&& other) noexcept {
    std::swap(name_, other.name_);
    std::swap(release_, other.release_);
    return *this;
  }
  ~GlObject() {
    if (name_ != 0) release_(name_);
  }

  [[nodiscard]] GLuint name() const { return name_; }

 private:
  GLuint name_;
  Release release_;
};

inline GLuint generated(void (*generate)(GLsizei, GLuint*)) {
  GLuint name = 0;
  generate(1, &name);
  return name;
}

/// A new texture, bound to the active unit, for reading texel by texel.
inline GlObject bind_new_texture(GLenum target) {
  GlObject texture(generated(glGenTextures), [](GLuint name) { glDeleteTextures(1, &name); });
  glBindTexture(target, texture.name());
  glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  return texture;
}

}  // namespace limen
