#include "stimuli/render/renderer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>
#include <utility>

#include "stimuli/render/dot_painter.h"
#include "stimuli/render/layer.h"
#include "stimuli/render/mark_painter.h"
#include "stimuli/render/pattern_painter.h"
#include "stimuli/render/picture_painter.h"
#include "stimuli/render/text_painter.h"

namespace limen {
namespace {

template <class Kind, class... Kinds>
constexpr bool is_one_of = (std::is_same_v<Kind, Kinds> || ...);

void throw_on_gl_error() {
  if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
    throw std::runtime_error(fmt::format("the OpenGL driver reported error {:#x}", error));
  }
}

}  // namespace

struct Renderer::Parts {
  Surface surface;
  GlObject inverse_gamma = bind_inverse_gamma(surface.gamma);
  Quads quads;
  Layer layer{surface};
  PatternPainter patterns{surface};
  PicturePainter pictures{surface};
  MarkPainter marks{surface};
  TextPainter text{surface};
  DotPainter dots{surface};
  /// One for each item of the scene being drawn.
  std::vector<Stroke> strokes;

  Pass plan(const Scene& scene, Moment moment) {
    // Items are made about the gray that is really there, so that none shows its outline.
    const Pass pass{surface.gamma.nearest(scene.background), moment};
    const auto stroke_of = [&]<class Kind>(const Kind& item) {
      if constexpr (is_one_of<Kind, Gabor, Grating, Noise>) {
        return patterns.stroke(item, pass);
      } else if constexpr (is_one_of<Kind, Picture>) {
        return pictures.stroke(item, pass);
      } else if constexpr (is_one_of<Kind, Text>) {
        return text.stroke(item, pass);
      } else if constexpr (is_one_of<Kind, Dots, DotField>) {
        return dots.stroke(item);
      } else {
        return marks.stroke(item, pass);
      }
    };
    strokes.clear();
    for (const Item& item : scene.items) strokes.push_back(std::visit(stroke_of, item));
    return pass;
  }

  void paint(const Item& item, const Stroke& stroke, const Pass& pass) {
    if (const auto* field = std::get_if<DotField>(&item)) {
      quads.flush(pass);
      dots.paint(*field, pass);
    } else if (const auto* tracked = std::get_if<Dots>(&item)) {
      quads.flush(pass);
      dots.paint(*tracked, pass);
    } else if (const auto* cross = std::get_if<Cross>(&item)) {
      quads.flush(pass);
      marks.set_arms(*cross, pass);
      quads.add(stroke, pass);
    } else {
      quads.add(stroke, pass);
    }
  }

  void paint_pass(const Scene& scene, const Pass& pass) {
    for (int turn = 0; turn <= Stroke::last_turn; ++turn) {
      for (std::size_t index = 0; index < strokes.size(); ++index) {
        if (strokes[index].turn == turn && strokes[index].layered == pass.layered)
          paint(scene.items[index], strokes[index], pass);
      }
    }
    quads.flush(pass);
  }

  void paint_strokes(const Scene& scene, const Pass& pass) {
    // The console has more than one renderer in its context.
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_1D, inverse_gamma.name());
    if (std::ranges::any_of(strokes, &Stroke::layered)) {
      layer.open();
      paint_pass(scene, {pass.background, pass.moment, true});
      layer.close(strokes, quads, pass);
    }
    paint_pass(scene, pass);
  }

  /// Items that move may meet or part, and so need their other shaders. A driver may also compile
  /// one afresh for another size of a picture.
  void rehearse_courses(const Scene& scene, bool layered) {
    const Pass pass = plan(scene, {});
    for (Stroke& stroke : strokes) stroke.layered = layered && stroke.has_quad();
    paint_strokes(scene, pass);
    for (std::size_t item = 0; item < scene.items.size(); ++item) {
      const auto* picture = std::get_if<Picture>(&scene.items[item]);
      if (picture == nullptr) continue;
      for (const GLuint image : pictures.images_of(*picture)) {
        if (std::exchange(strokes[item].image, image) != image) paint_strokes(scene, pass);
      }
    }
  }
};

Renderer::Renderer(const Geometry& geometry, const GammaCurve& gamma)
    : parts_(new Parts{Surface{geometry, gamma}}) {
  glViewport(0, 0, geometry.columns, geometry.rows);
  // The shaders choose each pixel's code, and nothing may alter it afterwards.
  for (const GLenum feature : {GL_DITHER, GL_BLEND, GL_FRAMEBUFFER_SRGB, GL_MULTISAMPLE}) {
    glDisable(feature);
  }
  throw_on_gl_error();
}

Renderer::~Renderer() = default;

void Renderer::prepare(std::span<const Scene* const> scenes) {
  parts_->patterns.prepare(scenes);
  parts_->pictures.prepare(scenes);
  parts_->text.prepare(scenes);
  parts_->dots.prepare(scenes);
  // Drawing once compiles the shaders and grows the lists, which would make a stimulus late.
  for (const Scene* scene : scenes) {
    parts_->quads.reserve(scene->items.size());
    draw_over(*scene, {});
    if (scene->courses.empty()) continue;
    for (const bool layered : {false, true}) parts_->rehearse_courses(*scene, layered);
  }
  finish_swap();
  throw_on_gl_error();
}

void Renderer::draw(const Scene& scene, Moment moment) {
  const float gray = static_cast<float>(parts_->surface.gamma.nearest_code(scene.background)) /
                     static_cast<float>(parts_->surface.gamma.top_code());
  glClearColor(gray, gray, gray, 1);
  glClear(GL_COLOR_BUFFER_BIT);
  draw_over(scene, moment);
}

void Renderer::draw_over(const Scene& scene, Moment moment) {
  const Pass pass = parts_->plan(scene, moment);
  parts_->layer.take_overlapping(parts_->strokes);
  parts_->paint_strokes(scene, pass);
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
  Image image{.columns = parts_->surface.geometry.columns, .rows = parts_->surface.geometry.rows};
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
  std::vector<std::array<float, 3>> pixels(parts_->surface.geometry.columns);
  glReadPixels(0, row, parts_->surface.geometry.columns, 1, GL_RGB, GL_FLOAT, pixels.data());
  throw_on_gl_error();
  std::vector<int> codes;
  for (const auto& [red, green, blue] : pixels) {
    const auto code =
        static_cast<int>(std::lround(double{green} * parts_->surface.gamma.top_code()));
    codes.push_back(red == green && blue == green ? code : -1);
  }
  return codes;
}

std::string Renderer::driver() {
  const auto text = [](GLenum name) { return reinterpret_cast<const char*>(glGetString(name)); };
  return fmt::format("{}, OpenGL {}", text(GL_RENDERER), text(GL_VERSION));
}

}  // namespace limen
