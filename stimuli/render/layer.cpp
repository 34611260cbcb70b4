#include "stimuli/render/layer.h"

#include <algorithm>
#include <cmath>

namespace limen {
namespace {

double area_of(const Quad& quad) {
  return 4 * std::abs(quad.axes[0] * quad.axes[3] - quad.axes[1] * quad.axes[2]) *
         (1 - 2 * quad.bevel * quad.bevel);
}

/// By half a pixel, since a driver need not fill just the same pixels of the screen as of the
/// layer.
Quad widened(Quad quad) {
  for (const std::size_t axis : {0, 2}) {
    const float growth =
        1 + 0.5F / std::max(0.5F, std::hypot(quad.axes[axis], quad.axes[axis + 1]));
    quad.axes[axis] *= growth;
    quad.axes[axis + 1] *= growth;
  }
  return quad;
}

/// Whether a line along one of the first quad's sides runs between the two.
bool lies_clear(const Quad& quad, const Quad& other) {
  return std::ranges::any_of(std::array<std::size_t, 2>{0, 2}, [&](std::size_t side) {
    const auto across = [&](float x, float y) {
      return std::abs(x * quad.axes[side + 1] - y * quad.axes[side]);
    };
    const auto reach = [&](const Quad& of) {
      return across(of.axes[0], of.axes[1]) + across(of.axes[2], of.axes[3]);
    };
    return across(other.centre[0] - quad.centre[0], other.centre[1] - quad.centre[1]) >
           reach(quad) + reach(other);
  });
}

}  // namespace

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
         right * right + up * up < reach * reach && !lies_clear(stroke->quad, other.stroke->quad) &&
         !lies_clear(other.stroke->quad, stroke->quad);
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

void Layer::close(std::span<const Stroke> strokes, Quads& quads, const Pass& pass) {
  glDisable(GL_BLEND);
  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, screen_);
  Pixels low{HUGE_VAL, HUGE_VAL};
  Pixels high{-HUGE_VAL, -HUGE_VAL};
  double area = 0;
  for (const Stroke& stroke : strokes) {
    if (!stroke.layered) continue;
    const Footprint box(stroke.quad);
    low = {std::fmin(low.x, box.left() - 1), std::fmin(low.y, box.y - box.half_height - 1)};
    high = {std::fmax(high.x, box.x + box.half_width + 1),
            std::fmax(high.y, box.y + box.half_height + 1)};
    area += area_of(stroke.quad);
  }
  const auto on_screen = [&](Pixels corner) {
    return Pixels{std::clamp<double>(corner.x, 0, surface_->geometry.columns),
                  std::clamp<double>(corner.y, 0, surface_->geometry.rows)};
  };
  // Each stroke's own pixels, or all at once: whichever are fewer.
  if (const Quad all = quad_between(on_screen(low), on_screen(high)); area_of(all) < area)
    return quads.add({all, &program_, image_.value().name()}, pass);
  for (const Stroke& stroke : strokes) {
    if (stroke.layered) quads.add({widened(stroke.quad), &program_, image_.value().name()}, pass);
  }
}

}  // namespace limen
