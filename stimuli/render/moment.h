#pragma once

#include <cstdint>

#include "stimuli/units.h"

namespace limen {

/// Names the function from `Moment::noise` and a pixel to its dither, in luminance.glsl. Trials
/// store it, so a change to that function needs a new number, and the old one kept for replays.
inline constexpr int noise_version = 1;

/// What a frame needs besides its scene.
struct Moment {
  /// Since the scene's onset.
  Seconds time{};
  /// Well-mixed bits, fresh for each frame.
  std::uint64_t noise = 0;
  /// The same time in frames, and the true rate.
  Frames frame;
  Hertz refresh{100};
};

}  // namespace limen
