#pragma once

// The stimuli that a rig is timed under. Their luminances are the reference rig's.

#include <string>
#include <vector>

#include "app/devices/window.h"
#include "paradigms/trial.h"

namespace limen {

struct Load {
  std::string name;
  Scene scene;
};

/// "blank", "gabors" (the attention trial's stimulus) and "dots" (1,000 of them).
std::vector<Load> standard_loads();
/// The median time to draw a frame and swap it, in a window that does not wait for the retrace.
Seconds frame_cost(Window& window, const GammaCurve& gamma, const Scene& scene, int frames);

}  // namespace limen
