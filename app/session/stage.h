#pragma once

#include "app/devices/station.h"

namespace limen {

/// A copy of a trial, whose scenes are set for one frame at a time. Runs, replays and the console
/// all draw from one.
class Stage {
 public:
  explicit Stage(Trial trial);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  /// What a station or a renderer must be prepared with.
  [[nodiscard]] const Trial& trial() const { return trial_; }
  /// The epoch after the last is `afterwards`. It does not allocate, and holds until the next call.
  const Scene& scene(const Frame& frame);
  [[nodiscard]] Moment moment(const Frame& frame) const {
    return trial_.moment(frame.epoch, frame.within);
  }

 private:
  Scene& unset_scene(const Frame& frame);

  Trial trial_;
  std::size_t wait_;
  /// The scene whose last items are the pointer.
  Scene* pointed_ = nullptr;
};

/// The trial's scenes with a pointer that moves, for a renderer to be prepared with as well.
std::vector<Scene> with_pointer(const Trial& trial);

}  // namespace limen
