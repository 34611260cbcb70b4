#include "stimuli/scene.h"

#include <gtest/gtest.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "app/store/scene_json.h"
#include "stimuli/fields.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

Gabor patch_at(double x, double contrast) {
  return {.centre = {{x}, {0}}, .frequency = {1}, .envelope_sd = {1}, .contrast = {contrast}};
}

TEST(Scene, AddsTheContrastsOfPatchesThatOverlap) {
  EXPECT_NEAR(peak_contrast({{50}, {patch_at(0, 0.6), patch_at(0, 0.6)}}).value, 1.2, 1e-9);
  // By hand: midway, each envelope is half an SD from its peak.
  EXPECT_NEAR(peak_contrast({{50}, {patch_at(-0.5, 0.6), patch_at(0.5, 0.6)}}).value,
              1.2 * std::exp(-0.125), 1e-4);
  EXPECT_NEAR(peak_contrast({{50}, {patch_at(-5, 0.6), patch_at(5, 0.3)}}).value, 0.6, 1e-9);
}

TEST(Scene, CountsAPatchAsOnScreenOnlyIfItsWholeEnvelopeIs) {
  // By hand: the edge is 20.10 central degrees out, so a centre may be at 16.10 of them: 15.70 deg.
  const Geometry screen{{40}, {30}, {57}, 1280, 960};
  EXPECT_TRUE(on_screen(patch_at(15.6, 1), screen));
  EXPECT_FALSE(on_screen(patch_at(15.8, 1), screen));
  EXPECT_FALSE(on_screen(patch_at(-15.8, 1), screen));
}

TEST(Scene, ComesBackFromItsJsonUnchanged) {
  for_all([] {
    Scene scene{{between(0, 100)},
                {Gabor{}, Cross{.arms = {{{45}, {3}}}}, Text{}, Dots{.dots = {{.turn = {7}}}},
                 Patch{}, Grating{}, Noise{}, Picture{}, Shape{}, DotField{}}};
    for (Item& item : scene.items) {
      fields(item, []<class Field>(const char* /*name*/, Field& field) {
        if constexpr (std::is_same_v<Field, double>) {
          field = between(-50, 50) / 7;
        } else if constexpr (std::is_same_v<Field, std::uint64_t>) {
          field = UINT64_MAX - whole_between(0, 1000);
        } else if constexpr (std::is_same_v<Field, std::string>) {
          field = "é\n" + std::to_string(whole_between(0, 9));
        } else if constexpr (std::is_scalar_v<Field>) {
          field =
              static_cast<Field>(whole_between(0, std::is_same_v<Field, Aperture::Shape> ? 2 : 1));
        }
      });
    }
    for (int count = whole_between(0, 2); count > 0; --count) {
      scene.tones.push_back({{between(1, 9)}, Seconds{0.3}, 0.2, Seconds{0.01}, count == 1, true});
      scene.courses.push_back(
          {3, "x_deg", static_cast<Course::Follows>(count - 1), {between(0, 1), 2}});
    }
    const Json json = Json::parse(json_from(scene).dump());
    RC_ASSERT(scene_from(json) == scene);
    RC_ASSERT(json.contains("tones") != scene.tones.empty());
    RC_ASSERT(json.contains("courses") != scene.courses.empty());
  });
}

TEST(Scene, IsStoredWithWordsForChoicesAndTextForSeeds) {
  Json json = json_from(Scene{{}, {DotField{.seed = UINT64_MAX}}});
  EXPECT_EQ(json["items"][0]["kind"], "dot field");
  EXPECT_EQ(json["items"][0]["others"], "random direction");
  EXPECT_EQ(json["items"][0]["seed"], "18446744073709551615");
  json["items"][0]["others"] = "random walk";
  EXPECT_THROW(scene_from(json), std::runtime_error);
}

}  // namespace
}  // namespace limen::test
