#include <fmt/core.h>
#include <stb_image.h>

#include <cmath>
#include <numbers>

#include "tests/support/commands.h"
#include "tests/support/gabor_fit.h"

namespace limen::test {
namespace {

Photograph photograph(const std::string& path) {
  Photograph photo;
  stbi_uc* pixels = stbi_load(path.c_str(), &photo.columns, &photo.rows, nullptr, 3);
  photo.rgb.assign(pixels, pixels + std::ptrdiff_t{3} * photo.columns * photo.rows);
  stbi_image_free(pixels);
  return photo;
}

/// In pixels from the screen's centre, with y up.
struct Spot {
  double x = 0, y = 0, light = 0;
};

/// The centroid of the light above the background, near an earlier spot.
Spot follow(const Photograph& photo, const Spot& near, int reach) {
  Spot found;
  const auto column = static_cast<int>(photo.columns / 2.0 + near.x);
  const auto row = static_cast<int>(photo.rows / 2.0 - near.y);
  for (int y = row - reach; y <= row + reach; ++y) {
    for (int x = column - reach; x <= column + reach; ++x) {
      const double light = photo.luminance(x, y) - photo.luminance(0, 0);
      found = {found.x + light * (x + 0.5 - photo.columns / 2.0),
               found.y + light * (photo.rows / 2.0 - y - 0.5), found.light + light};
    }
  }
  return {found.x / found.light, found.y / found.light, found.light};
}

/// By least squares, in pixels a frame.
Spot velocity(std::span<const Spot> path) {
  Spot slope;
  double squares = 0;
  double time = -(static_cast<double>(path.size()) - 1) / 2;
  for (const Spot& spot : path) {
    slope = {slope.x + time * spot.x, slope.y + time * spot.y};
    squares += time * time;
    ++time;
  }
  return {slope.x / squares, slope.y / squares};
}

constexpr double pixels_per_degree = 32 * 57 * std::numbers::pi / 180;

void expect_path(const std::vector<Spot>& path, const nlohmann::json& dot, double background) {
  for (const int half : {0, 1}) {
    const Spot step = velocity(std::span(path).subspan(half == 0 ? 0 : 42, 43));
    const double wanted = dot["direction_deg"].get<double>() + half * dot["turn_deg"].get<double>();
    EXPECT_NEAR(std::atan2(step.y, step.x) * 180 / std::numbers::pi, wanted, 0.1);
    EXPECT_NEAR(std::hypot(step.x, step.y) * 100 / pixels_per_degree, 4, 0.01);
  }
  EXPECT_NEAR(path[42].x, 0, 0.05);
  const auto [least, most] = std::ranges::minmax(path, {}, &Spot::light);
  EXPECT_LT(most.light / least.light, 1.02);
  const double area = std::numbers::pi * std::pow(2.5 / 60 * pixels_per_degree, 2);
  EXPECT_NEAR((least.light + most.light) / 2 / area / (dot["luminance"].get<double>() - background),
              1, 0.01);
}

using DotFrames = AtTheTerminal;

TEST_F(DotFrames, ShowEachDotsDirectionsAndAnEvenLight) {
  // Far enough apart never to meet, one bright and one dim.
  std::string text = contents(source_file("protocols/dots-demo.yaml"));
  text = edited(text, "spacing: 40 arcmin", "dim_luminance: 20%\n  spacing: 4 deg");
  text = edited(text, "set_size: [1, 3, 6]", "set_size: 2\n    noisy_items: 1");
  const std::string file = json_of({"simulate", home.folder.write("two.yaml", text), "--observer",
                                    "M", "--model", "slots", "--seed", "2"})["file"];
  for (const char* trial : {"1", "2", "3"}) {
    const std::string out = home.folder / trial;
    succeed({"replay", file, "--trial", trial, "--out", out});
    const nlohmann::json motion = nlohmann::json::parse(contents(out + "/trial.json"))["epochs"][1];
    ASSERT_EQ(motion["frames"], 85);
    std::array<std::vector<Spot>, 2> paths;
    for (int frame = 0; frame < 85; ++frame) {
      const Photograph photo = photograph(
          fmt::format("{}/frame-{:04}.png", out, motion["first_frame"].get<int>() + frame));
      for (const int index : {0, 1})
        paths.at(index).push_back(follow(photo, {0, (4 * index - 2) * pixels_per_degree}, 60));
    }
    for (const int index : {0, 1})
      expect_path(paths.at(index), motion["scene"]["items"].back()["dots"][index],
                  motion["scene"]["background"]);
  }
}

}  // namespace
}  // namespace limen::test
