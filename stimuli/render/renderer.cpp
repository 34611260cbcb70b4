#include "stimuli/render/renderer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "stimuli/render/cross_painter.h"
#include "stimuli/render/dot_painter.h"
#include "stimuli/render/gabor_painter.h"
#include "stimuli/render/patch_painter.h"
#include "stimuli/render/text_painter.h"

namespace limen {
namespace {

void throw_on_gl_error() {
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error(fmt::format("the OpenGL driver reported error {:#x}", error));
  }
}

}  // namespace

struct Renderer::Parts {
  Geometry geometry;
  GammaCurve gamma;
  // The core profile wants a vertex array even where the vertex shader reads none.
  GlObject vertex_array{generated(glGenVertexArrays),
                        [](GLuint name) { glDeleteVertexArrays(1, &name); }};
  GlObject inverse_gamma = bind_inverse_gamma(gamma);
  GaborPainter gabors{geometry, gamma};
  CrossPainter crosses{geometry, gamma};
  TextPainter text{geometry, gamma};
  DotPainter dots{geometry, gamma};
  PatchPainter patches{geometry, gamma};

  void paint(const Gabor& item, const Scene& scene, Moment moment) const {
    gabors.paint(item, scene, moment);
  }
  void paint(const Cross& item, const Scene& scene, Moment /*moment*/) const {
    crosses.paint(item, scene.background);
  }
  void paint(const Text& item, const Scene& scene, Moment /*moment*/) const {
    text.paint(item, scene.background);
  }
  void paint(const Dots& item, const Scene& scene, Moment moment) {
    dots.paint(item, scene.background, moment);
  }
  void paint(const Patch& item, const Scene& scene, Moment moment) const {
    patches.paint(item, scene.background, moment);
  }
  template <class Other>
  void paint(const Other& /*item*/, const Scene& /*scene*/, Moment /*moment*/) const {
    throw std::logic_error("this kind of item has no painter");
  }
};

Renderer::Renderer(const Geometry& geometry, const GammaCurve& gamma)
    : parts_(new Parts{geometry, gamma}) {
  glBindVertexArray(parts_->vertex_array.name());
  glViewport(0, 0, geometry.columns, geometry.rows);
  // The shaders choose each pixel's code, and nothing may alter it afterwards.
  for (const GLenum feature : {GL_DITHER, GL_BLEND, GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE}) {
    glDisable(feature);
  }
  throw_on_gl_error();
}

Renderer::~Renderer() = default;

void Renderer::prepare(std::span<const Scene* const> scenes) {
  parts_->text.prepare(scenes);
  parts_->dots.prepare(scenes);
  // Drivers compile a shader when it first draws, which would make the first stimulus late.
  for (const Scene* scene : scenes) draw_over(*scene, {});
  finish_swap();
  throw_on_gl_error();
}

void Renderer::draw(const Scene& scene, Moment moment) {
  const float gray = static_cast<float>(parts_->gamma.nearest_code(scene.background)) /
                     static_cast<float>(parts_->gamma.top_code());
  glClearColor(gray, gray, gray, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_over(scene, moment);
}

void Renderer::draw_over(const Scene& scene, Moment moment) {
  for (const bool gabors : {true, false}) {
    for (const Item& item : scene.items) {
      if (std::holds_alternative<Gabor>(item) != gabors) continue;
      std::visit([&](const auto& kind) { parts_->paint(kind, scene, moment); }, item);
    }
  }
}

void Renderer::finish() { glFinish(); }

void Renderer::finish_swap() {
  // A driver may put off a swap until something needs the new back buffer, so touch one pixel.
  glEnable(GL_SCISSOR_TEST);
  glScissor(0, 0, 1, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  glDisable(GL_SCISSOR_TEST);
  glFinish();
}

Image Renderer::read_pixels() const {
  Image image{.columns = parts_->geometry.columns, .rows = parts_->geometry.rows};
  const std::ptrdiff_t stride = std::ptrdiff_t{3} * image.columns;
  image.rgb.resize(stride * image.rows);
  glPixelStorei(GL_PACK_ALIGNMENT, 1);
  glReadPixels(0, 0, image.columns, image.rows, GL_RGB, GL_UNSIGNED_BYTE, image.rgb.data());
  throw_on_gl_error();
  for (int row = 0; row < image.rows / 2; ++row) {
    const auto low = image.rgb.begin() + row * stride;
    std::swap_ranges(low, low + stride, image.rgb.end() - (row + 1) * stride);
  }
  return image;
}

std::vector<int> Renderer::read_codes(int row) const {
  std::vector<std::array<float, 3>> pixels(parts_->geometry.columns);
  glReadPixels(0, row, parts_->geometry.columns, 1, GL_RGB, GL_FLOAT, pixels.data());
  throw_on_gl_error();
  std::vector<int> codes;
  for (const auto& [red, green, blue] : pixels) {
    const auto code = static_cast<int>(std::lround(double{green} * parts_->gamma.top_code()));
    codes.push_back(red == green && blue == green ? code : -1);
  }
  return codes;
}

std::string Renderer::driver() {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

}  // namespace limen
