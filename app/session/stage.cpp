#include "app/session/stage.h"

#include <array>

#include "app/session/responder.h"

namespace limen {
namespace {

/// A white cross with a black edge, which shows on anything. Stored trials are redrawn with it.
constexpr Luminance brightest{100'000};
constexpr std::array<Patch, 4> pointer_parts{{{{}, {0.62}, {0.2}, {0}},
                                              {{}, {0.2}, {0.62}, {0}},
                                              {{}, {0.5}, {0.08}, brightest},
                                              {{}, {0.08}, {0.5}, brightest}}};

}  // namespace

Stage::Stage(Trial trial) : trial_(std::move(trial)), wait_(wait_of(trial_)) {
  for (Epoch& epoch : trial_.epochs)
    epoch.scene.items.reserve(epoch.scene.items.size() + pointer_parts.size());
}

Scene& Stage::unset_scene(const Frame& frame) {
  if (frame.epoch >= trial_.epochs.size()) return trial_.afterwards;
  Epoch& epoch = trial_.epochs[frame.epoch];
  return frame.controls.after_error && frame.epoch > wait_ && epoch.scene_after_error
             ? *epoch.scene_after_error
             : epoch.scene;
}

const Scene& Stage::scene(const Frame& frame) {
  for (std::size_t part = 0; pointed_ != nullptr && part < pointer_parts.size(); ++part)
    pointed_->items.pop_back();
  Scene& scene = unset_scene(frame);
  follow_courses(scene, frame.within, frame.controls.dial);
  pointed_ = frame.controls.pointer ? &scene : nullptr;
  if (!frame.controls.pointer) return scene;
  for (Patch part : pointer_parts) {
    part.centre = *frame.controls.pointer;
    scene.items.emplace_back(part);
  }
  return scene;
}

std::vector<Scene> with_pointer(const Trial& trial) {
  std::vector<Scene> scenes;
  for (std::size_t epoch = opening_of(trial);
       epoch <= wait_of(trial) && epoch < trial.epochs.size(); ++epoch) {
    Scene& scene = scenes.emplace_back(trial.epochs[epoch].scene);
    scene.courses.push_back({scene.items.size(), "x_deg", Course::Follows::frame, {0}});
    scene.items.insert(scene.items.end(), pointer_parts.begin(), pointer_parts.end());
  }
  return scenes;
}

}  // namespace limen
