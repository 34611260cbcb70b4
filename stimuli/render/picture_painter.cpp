#include "stimuli/render/picture_painter.h"

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "stimuli/resample.h"

namespace limen {
namespace {

constexpr std::size_t most_bytes_kept = 256 << 20;

/// A picture that changes size has a copy at each of these steps, so at most a fifth too coarse.
int step_below(int pixels) {
  return static_cast<int>(std::exp2(std::floor(3 * std::log2(pixels)) / 3));
}

}  // namespace

PicturePainter::PicturePainter(const Surface& surface)
    : surface_(&surface), program_(surface, "picture.frag") {}

bool PicturePainter::Copy::is_of(const Picture& picture) const {
  return !bitmap.owner_before(picture.bitmap) && !picture.bitmap.owner_before(bitmap);
}

PicturePainter::Size PicturePainter::best_size(const Picture& picture) const {
  if (!picture.bitmap) throw std::logic_error("a picture was given no bitmap");
  const auto within = [](double pixels, int most) {
    return static_cast<int>(std::clamp<double>(std::round(pixels), 1, most));
  };
  return {within(picture.width.value * surface_->scale.x, picture.bitmap->columns),
          within(picture.height.value * surface_->scale.y, picture.bitmap->rows)};
}

void PicturePainter::want(const Picture& picture, Size size) {
  const auto kept = std::ranges::find_if(
      copies_, [&](const Copy& copy) { return copy.size == size && copy.is_of(picture); });
  if (kept != copies_.end()) {
    kept->wanted = preparations_;
    return;
  }
  GlObject image = upload_image(GL_RG16, size.columns, size.rows, GL_RG, GL_UNSIGNED_SHORT,
                                shrunk(*picture.bitmap, size.columns, size.rows).data());
  for (const GLenum filter : {GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER})
    glTexParameteri(GL_TEXTURE_2D, filter, GL_LINEAR);
  copies_.push_back({picture.bitmap, size, std::move(image), preparations_});
}

void PicturePainter::want_courses(const Scene& scene, std::size_t item) {
  Scene alone{.items = {scene.items[item]}};
  std::array<std::size_t, 2> lengths{1, 1};
  for (const Course& course : scene.courses) {
    if (course.item != item || (course.number != "width_deg" && course.number != "height_deg"))
      continue;
    alone.courses.emplace_back(course).item = 0;
    std::size_t& length = lengths.at(static_cast<std::size_t>(course.follows));
    length = std::max(length, course.values.size());
  }
  if (alone.courses.empty()) return;
  const auto [frames, dials] = lengths;
  for (std::size_t step = 0; step < frames * dials; ++step) {
    follow_courses(alone, {static_cast<int>(step % frames)}, step / frames);
    const auto& picture = std::get<Picture>(alone.items.front());
    const auto [columns, rows] = best_size(picture);
    want(picture, {columns == picture.bitmap->columns ? columns : step_below(columns),
                   rows == picture.bitmap->rows ? rows : step_below(rows)});
  }
}

void PicturePainter::prepare(std::span<const Scene* const> scenes) {
  ++preparations_;
  for (const Scene* scene : scenes) {
    for (std::size_t item = 0; item < scene->items.size(); ++item) {
      const auto* picture = std::get_if<Picture>(&scene->items[item]);
      if (picture == nullptr) continue;
      want(*picture, best_size(*picture));
      want_courses(*scene, item);
    }
  }
  std::erase_if(copies_, [](const Copy& copy) { return copy.bitmap.expired(); });
  std::ranges::sort(copies_, std::greater{}, &Copy::wanted);
  std::size_t bytes = 0;
  copies_.erase(std::ranges::find_if(copies_,
                                     [&](const Copy& copy) {
                                       bytes += sizeof(Texel) * copy.size.columns * copy.size.rows;
                                       return bytes > most_bytes_kept &&
                                              copy.wanted != preparations_;
                                     }),
                copies_.end());
}

std::vector<GLuint> PicturePainter::images_of(const Picture& picture) const {
  std::vector<GLuint> images;
  for (const Copy& copy : copies_) {
    if (copy.wanted == preparations_ && copy.is_of(picture)) images.push_back(copy.image.name());
  }
  return images;
}

Stroke PicturePainter::stroke(const Picture& picture, const Pass& pass) {
  // The finest copy that does not alias, or else the coarsest. Those of earlier trials are passed
  // over, so that a replay picks the same.
  const Size best = best_size(picture);
  const auto merit = [&](const Copy& copy) {
    const int texels = copy.size.columns * copy.size.rows;
    const bool fits = copy.size.columns <= best.columns && copy.size.rows <= best.rows;
    return std::pair(fits ? texels : -texels, copy.size.columns);
  };
  const Copy* chosen = nullptr;
  for (const Copy& copy : copies_) {
    if (copy.wanted != preparations_) break;
    if (copy.is_of(picture) && (chosen == nullptr || merit(copy) > merit(*chosen))) chosen = &copy;
  }
  if (chosen == nullptr) throw std::logic_error("a picture was drawn without being prepared");

  const Pixels scale = surface_->scale;
  Pixels centre = pixels_from(picture.centre, surface_->geometry);
  Pixels size{std::max(picture.width.value * scale.x, 1e-6),
              std::max(picture.height.value * scale.y, 1e-6)};
  if (std::remainder(picture.rotation.value, 180) == 0) {
    // On whole pixels, it is not blurred by a second resampling.
    size = {std::max(std::round(size.x), 1e-6), std::max(std::round(size.y), 1e-6)};
    centre = {std::round(centre.x - size.x / 2) + size.x / 2,
              std::round(centre.y - size.y / 2) + size.y / 2};
  }
  const Offset extent{{size.x / scale.x}, {size.y / scale.y}};
  const double cos = std::cos(radians_from(picture.rotation));
  const double sin = std::sin(radians_from(picture.rotation));
  Quad quad = quad_round(*surface_, centre, {0.5 * extent.x, 0.5 * extent.y}, picture.rotation);
  quad.strength = static_cast<float>((picture.light - picture.dark).value);
  quad.first = floats(cos / size.x, sin / (extent.x.value * scale.y),
                      -sin / (extent.y.value * scale.x), cos / size.y);
  quad.second = floats(size.x, size.y, (picture.dark - pass.background).value, 0);
  return {quad, &program_, chosen->image.name(), Stroke::last_turn - 1};
}

}  // namespace limen
