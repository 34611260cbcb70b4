// Times a frame of each kind of stimulus, as stimuli.m does in Psychtoolbox. Given a folder, it
// also saves a frame of each.

#include <fmt/core.h>
#include <stb_image_write.h>

#include <cmath>

#include "app/rig/loads.h"
#include "stimuli/render/renderer.h"

namespace limen {
namespace {

using Items = std::vector<Item>;

/// Items on a sunflower's spiral, 28 degrees across, each turned a little from the last.
template <class Make>
Items scattered(int count, Make make) {
  Items items;
  for (int index = 0; index < count; ++index) {
    const Angle turn{137.508 * index};
    const Point place = point_at({14 * std::sqrt((index + 0.5) / count)}, turn);
    items.emplace_back(make(point_from({place.x, place.y}), turn));
  }
  return items;
}

std::shared_ptr<const Bitmap> ripples(int side) {
  Bitmap bitmap{side, side};
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column)
      bitmap.gray.push_back(static_cast<float>(0.5 + 0.5 * std::cos(std::hypot(row, column) / 9)));
  }
  bitmap.alpha.assign(bitmap.gray.size(), 1);
  return std::make_shared<const Bitmap>(std::move(bitmap));
}

/// With `times` the usual area, or the usual number of parts.
std::vector<std::pair<std::string, Items>> kinds(int times, Luminance white) {
  const double zoom = std::sqrt(times);
  const Aperture circle{Aperture::Shape::circle, {8 * zoom}, {8 * zoom}, {0.5}};
  const Aperture square{Aperture::Shape::rectangle, {8 * zoom}, {8 * zoom}};
  const auto grating = [&](double turn) { return Grating{{}, circle, {turn}, {1}, {0.4}, {4}}; };
  const Noise noise{.aperture = square, .contrast = {0.2}, .renewal = {1}, .samples = 8};
  Noise filtered = noise;
  filtered.low = {1};
  filtered.high = {4};
  const DotField dots{{}, {9 * zoom}, {0.1}, 1000 * times, white, {}, {5}, 0.5, {20}};
  std::string words;
  for (int line = 0; line < 2 * times; ++line)
    words += "Press the left key if the stripes lean to the left.\n";
  words.pop_back();
  const auto disc = [&](double hole) {
    return [=](Point at, Angle) { return Shape{at, {}, {1}, {}, {hole}, {}, white}; };
  };
  return {{"gabor", {Gabor{{}, {45}, {1}, {0.8 * zoom}, {0.4}, {4}}}},
          {"gabors", scattered(100 * times,
                               [](Point at, Angle turn) {
                                 return Gabor{at, turn, {2}, {0.25}, {0.4}, {4}};
                               })},
          {"grating", {grating(45)}},
          {"plaid", {grating(45), grating(135)}},
          {"white_noise", {noise}},
          {"filtered_noise", {filtered}},
          {"dots", {dots, Shape{.length = {0.3}}}},
          {"discs", scattered(12 * times, disc(0))},
          {"rings", scattered(12 * times, disc(0.8))},
          {"lines", scattered(100 * times,
                              [&](Point at, Angle turn) {
                                return Shape{at,   Shape::Outline::rectangle, {1}, {0.1}, {}, turn,
                                             white};
                              })},
          {"text", {Text{words, {}, {0.8}, {38}, white}}},
          {"picture",
           {Picture{{},
                    square.width,
                    square.height,
                    {},
                    {},
                    white,
                    "",
                    ripples(static_cast<int>(256 * zoom))}}}};
}

}  // namespace
}  // namespace limen

int main(int count, char** arguments) try {
  using namespace limen;
  const Rig rig = reference_rig();
  Window window(rig, Window::Mode::preview);
  if (window.geometry() != rig.geometry) throw std::runtime_error("the screen is too small");
  for (const int times : {1, 10}) {
    for (const auto& [name, items] : kinds(times, rig.gamma.white())) {
      const Scene scene{rig.gamma.nearest(0.5 * rig.gamma.white()), items};
      fmt::print("{} {} {:.3f}\n", name, times,
                 1000 * frame_cost(window, rig.gamma, scene, 61).count());
      if (count < 2) continue;
      Renderer renderer(rig.geometry, rig.gamma);
      renderer.prepare(std::array{&scene});
      renderer.draw(scene, {});
      const Image image = renderer.read_pixels();
      stbi_write_png(fmt::format("{}/{}-{}-limen.png", arguments[1], name, times).c_str(),
                     image.columns, image.rows, 3, image.rgb.data(), 0);
    }
  }
} catch (const std::exception& error) {
  static_cast<void>(std::fputs(error.what(), stderr));
  return 1;
}
