#pragma once

#include <span>

#include "stimuli/render/gl_object.h"

namespace limen {

/// A vertex array and the buffer that it reads, which is filled afresh for each draw.
class VertexStream {
 public:
  VertexStream() { bind(); }

  void fill(std::span<const std::byte> bytes) const {
    bind();
    glBufferData(GL_ARRAY_BUFFER, std::ssize(bytes), bytes.data(), GL_STREAM_DRAW);
  }

 private:
  void bind() const {
    glBindVertexArray(array_.name());
    glBindBuffer(GL_ARRAY_BUFFER, buffer_.name());
  }

  GlObject array_{generated(glGenVertexArrays),
                  [](GLuint name) { glDeleteVertexArrays(1, &name); }};
  GlObject buffer_{generated(glGenBuffers), [](GLuint name) { glDeleteBuffers(1, &name); }};
};

}  // namespace limen
