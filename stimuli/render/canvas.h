#pragma once

#include "stimuli/geometry.h"

namespace limen {

/// An OpenGL context that draws into memory and needs no display. It is current while it lives.
class Canvas {
 public:
  explicit Canvas(const Geometry& geometry);
  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

 private:
  void* display_;
};

}  // namespace limen
