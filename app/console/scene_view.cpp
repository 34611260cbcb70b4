#include "app/console/scene_view.h"

#include <imgui.h>

#include "app/console/widgets.h"
#include "app/session/stage.h"
#include "stimuli/render/gl_object.h"
#include "stimuli/render/renderer.h"

namespace limen {

struct SceneView::Parts {
  Geometry geometry;
  GammaCurve gamma;
  GlObject picture = [] {
    // Past the units that the renderer keeps its own textures on.
    glActiveTexture(GL_TEXTURE2);
    return bind_new_texture(GL_TEXTURE_2D);
  }();
  GlObject frame{generated(glGenFramebuffers), [](GLuint name) { glDeleteFramebuffers(1, &name); }};
  std::optional<Renderer> renderer;
  std::optional<Stage> stage;
  ImVec2 corner, size;

  template <class Draw>
  void into_picture(Draw draw) {
    glBindFramebuffer(GL_FRAMEBUFFER, frame.name());
    glViewport(0, 0, geometry.columns, geometry.rows);
    draw();
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
  }
};

SceneView::SceneView(const Rig& rig, int columns)
    : parts_(new Parts{rig.geometry,
                       GammaCurve::power_law(2.2, rig.gamma.black(), rig.gamma.white())}) {
  Geometry& geometry = parts_->geometry;
  geometry.columns = std::min(columns, geometry.columns);
  geometry.rows = static_cast<int>(geometry.columns * geometry.height.value / geometry.width.value);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, geometry.columns, geometry.rows, 0, GL_RGB,
               GL_UNSIGNED_BYTE, nullptr);
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
  parts_->into_picture([&] {
    glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, parts_->picture.name(), 0);
  });
}

// Dear ImGui restores whichever program it finds in use, even a deleted one.
SceneView::~SceneView() { glUseProgram(0); }

void SceneView::prepare(const Trial& trial) {
  parts_->into_picture([&] {
    if (!parts_->renderer) parts_->renderer.emplace(parts_->geometry, parts_->gamma);
    parts_->renderer->prepare(parts_->stage.emplace(trial).trial().scenes());
  });
}

void SceneView::show(const Frame& frame, float width) {
  Stage& stage = parts_->stage.value();
  parts_->into_picture(
      [&] { parts_->renderer.value().draw(stage.scene(frame), stage.moment(frame)); });
  parts_->corner = ImGui::GetCursorScreenPos();
  parts_->size = {width, width * static_cast<float>(parts_->geometry.rows) /
                             static_cast<float>(parts_->geometry.columns)};
  // NOLINTNEXTLINE(performance-no-int-to-ptr): Dear ImGui holds a texture's name in a pointer.
  ImGui::Image(reinterpret_cast<ImTextureID>(std::uintptr_t{parts_->picture.name()}), parts_->size,
               {0, 1}, {1, 0});
}

void SceneView::mark(Point centre, Degrees radius, std::uint32_t colour) const {
  const auto& [geometry, gamma, picture, frame, renderer, stage, corner, size] = *parts_;
  const double zoom = size.x / static_cast<double>(geometry.columns);
  const Pixels place = pixels_from(centre, geometry);
  const ImVec2 middle{corner.x + static_cast<float>(zoom * place.x),
                      corner.y + size.y - static_cast<float>(zoom * place.y)};
  ImDrawList* list = ImGui::GetWindowDrawList();
  list->PushClipRect(corner, {corner.x + size.x, corner.y + size.y}, true);
  radius.value > 0
      ? list->AddCircle(middle,
                        static_cast<float>(zoom * radius.value * pixels_per_degree(geometry).x),
                        opaque(colour), 0, scaled(1))
      : list->AddCircleFilled(middle, scaled(4), opaque(colour));
  list->PopClipRect();
}

}  // namespace limen
