#pragma once

#include <memory>
#include <optional>

#include "app/devices/station.h"

struct SDL_Window;

namespace limen {

/// The mouse, held within a window and taken from all others for as long as this lives.
class Mouse {
 public:
  Mouse(SDL_Window* window, const Geometry& geometry);
  ~Mouse();

  /// Puts the pointer in the middle. If `endless`, it then never meets an edge, and only its travel
  /// means anything.
  void centre(const Geometry& window, bool endless);
  std::optional<InputEvent> poll();
  /// Whether it has, since the last call, been centred while another program held it.
  bool take_failure();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace limen
