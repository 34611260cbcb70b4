#include "stimuli/scene.h"

#include <gtest/gtest.h>

#include <cmath>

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

}  // namespace
}  // namespace limen::test
