#include "stimuli/render/layer.h"

#include <algorithm>
#include <cmath>

namespace limen {

Layer::Footprint::Footprint(const Quad& quad)
    : x(quad.centre[0]),
      y(quad.centre[1]),
      half_width(std::abs(quad.axes[0]) + std::abs(quad.axes[2])),
      half_height(std::abs(quad.axes[1]) + std::abs(quad.axes[3])) {
  const float cut = 1 - 2 * quad.bevel;
  for (const auto& [along, across] :
       {floats(1, cut), floats(1, -cut), floats(cut, 1), floats(-cut, 1)}) {
    const float right = along * quad.axes[0] + across * quad.axes[2];
    const float up = along * quad.axes[1] + across * quad.axes[3];
    radius = std::max(radius, std::sqrt(right * right + up * up));
  }
}

bool Layer::Footprint::meets(const Footprint& other) const {
  const float right = std::abs(x - other.x);
  const float up = std::abs(y - other.y);
  const float reach = radius + other.radius;
  return up < half_height + other.half_height && right < half_width + other.half_width &&
         right * right + up * up < reach * reach;
}

Layer::Layer(const Surface& surface) : surface_(&surface), program_(surface, "layer.frag") {}

void Layer::take_overlapping(std::span<Stroke> strokes) {
  footprints_.clear();
  for (Stroke& stroke : strokes) {
    if (stroke.has_quad()) footprints_.emplace_back(stroke.quad).stroke = &stroke;
  }
  std::ranges::sort(footprints_, {}, &Footprint::left);
  for (auto one = footprints_.begin(); one != footprints_.end(); ++one) {
    const float right = one->x + one->half_width;
    for (auto other = one + 1; other != footprints_.end() && other->left() < right; ++other) {
      if (one->meets(*other)) one->stroke->layered = other->stroke->layered = true;
    }
  }
}

void Layer::open() {
  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &screen_);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, frame_.name());
  if (!image_) {
    image_ = upload_image(GL_R32F, surface_->geometry.columns, surface_->geometry.rows, GL_RED,
                          GL_FLOAT, nullptr);
    glFramebufferTexture(GL_DRAW_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, image_->name(), 0);
  }
  glClearBufferfv(GL_COLOR, 0, floats(0, 0, 0, 0).data());
  // Alpha is the share that is hidden: none for a pattern, and its coverage for a mark.
  glBlendEquation(GL_FUNC_ADD);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  glEnable(GL_BLEND);
}

Stroke Layer::close(std::span<const Stroke> strokes) {
  glDisable(GL_BLEND);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, screen_);
  Pixels low{HUGE_VAL, HUGE_VAL};
  Pixels high{-HUGE_VAL, -HUGE_VAL};
  for (const Stroke& stroke : strokes) {
    if (!stroke.layered) continue;
    const Footprint box(stroke.quad);
    low = {std::fmin(low.x, box.left() - 1), std::fmin(low.y, box.y - box.half_height - 1)};
    high = {std::fmax(high.x, box.x + box.half_width + 1),
            std::fmax(high.y, box.y + box.half_height + 1)};
  }
  const auto on_screen = [&](Pixels corner) {
    return Pixels{std::clamp<double>(corner.x, 0, surface_->geometry.columns),
                  std::clamp<double>(corner.y, 0, surface_->geometry.rows)};
  };
  return {quad_between(on_screen(low), on_screen(high)), &program_, image_.value().name()};
}

}  // namespace limen
