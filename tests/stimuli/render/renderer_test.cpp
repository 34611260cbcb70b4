#include "stimuli/render/renderer.h"

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "tests/stimuli/render/screen.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

Gabor central(double contrast, double orientation = 0) {
  return {.orientation = {orientation},
          .frequency = {0.5},
          .envelope_sd = {1},
          .contrast = {contrast},
          .drift = {6}};
}

int brightest_row(const Photograph& photo, int column) {
  int best = 85;
  for (int row = 85; row < 115; ++row) {
    if (photo.luminance(column, row) > photo.luminance(column, best)) best = row;
  }
  return best;
}

TEST(Renderer, GivesADotOfAnySizeAndContrastItsLightAnywhereOnPixelsThatAreNotSquare) {
  Photograph display = small_display();
  display.columns = 160;
  Screen screen(display);
  for_all([&] {
    const double diameter = between(0.07, 2.9);
    const double faint = std::exp(between(-1, 1.5));
    const double strong = (screen.nearest(between(70, 120)) - screen.background()).value;
    const double increment = whole_between(0, 1) == 0 ? faint : strong;
    const Dots::Dot dot{
        {{between(-1, 1)}, {between(-1, 1)}}, {}, {}, screen.background() + Luminance{increment}};
    const Photograph photo = screen.photograph({Dots{.diameter = {diameter}, .dots = {dot}}},
                                               {.noise = *rc::gen::arbitrary<std::uint64_t>()});
    double light = 0;
    for (int pixel = 0; pixel < 160 * 200; ++pixel)
      light += photo.luminance(pixel % 160, pixel / 160) - photo.luminance(0, 0);
    // Dither moves each pixel by an SD of at most half a step, which is 0.52 cd/m2 at white.
    const double dither = 0.52 * std::sqrt((16 * diameter + 2) * (20 * diameter + 2));
    RC_ASSERT(std::abs(light - increment * M_PI / 4 * diameter * diameter * 16 * 20) < 3 * dither);
  });
}

TEST(Renderer, ShowsTheBrighterOfTwoDotsAndMovesADotAt90DegreesUp) {
  Screen screen(small_display());
  Dots dots{.diameter = {1}, .speed = {5}, .dots = {{{}, {90}, {}, {120}}, {{}, {90}, {}, {80}}}};
  for (int order = 0; order < 2; ++order) {
    // After 40 frames at 100 Hz it is 2 deg up.
    const Photograph photo = screen.photograph({dots}, {Seconds{0.4}});
    EXPECT_EQ(photo.luminance(100, 60), 120);
    EXPECT_EQ(photo.luminance(100, 100), photo.luminance(0, 0));
    std::swap(dots.dots.front(), dots.dots.back());
  }
}

TEST(Renderer, DrawsTheGaborThatWasAskedFor) {
  // Pixels that are not square, a black level, and an unusual gamma.
  Screen screen(
      {.columns = 1280, .rows = 1024, .distance_cm = 70, .gamma = 2.6, .black = 1.5, .white = 130});
  std::mt19937_64 bits(1);
  const auto draw = [&](double low, double high) {
    return std::lerp(low, high, std::generate_canonical<double, 53>(bits));
  };
  for (int patch = 0; patch < 8; ++patch) {
    const double eccentricity = draw(6, 8);
    const double direction = draw(35, 55) + 90 * (patch % 4) - 180;
    const Gabor gabor{point_at({eccentricity}, {direction}),
                      {draw(-70, 70)},
                      {draw(0.7, 1.8)},
                      {draw(0.6, 0.9)},
                      {draw(0.05, 0.9)},
                      {draw(-10, 10)},
                      {draw(0, 360)}};
    const auto fit_at = [&](double seconds) {
      return fit_gabor(screen.photograph({gabor}, {Seconds{seconds}, bits()}),
                       std::abs(direction) < 90 ? 1 : -1, direction > 0 ? 1 : -1);
    };
    const FittedGabor fit = fit_at(0);
    EXPECT_NEAR(fit.orientation_deg, gabor.orientation.value, 0.1);
    EXPECT_NEAR(fit.cycles_per_deg / gabor.frequency.value, 1, 0.01);
    EXPECT_NEAR(fit.envelope_sd_deg / gabor.envelope_sd.value, 1, 0.01);
    EXPECT_NEAR(fit.contrast / gabor.contrast.value, 1, 0.01);
    EXPECT_NEAR(fit.background / screen.background().value, 1, 0.001);
    // Tighter than 1%, which would not tell the tangent from the angle.
    EXPECT_NEAR(fit.eccentricity_deg, eccentricity, 0.005);
    EXPECT_NEAR(fit.direction_deg, direction, 0.1);
    EXPECT_NEAR(std::remainder(fit.phase_cycles - gabor.phase.value / 360, 1), 0, 0.01);
    const double quarter_cycle = 0.25 / std::abs(gabor.drift.value);
    const double drift =
        std::remainder(fit.phase_cycles - fit_at(quarter_cycle).phase_cycles, 1) / quarter_cycle;
    EXPECT_NEAR(drift / gabor.drift.value, 1, 0.01);
  }
}

TEST(Renderer, DriftsHorizontalStripesUpAndRaisesTheirRightEndsWithOrientation) {
  Screen screen(small_display());
  const Photograph level = screen.photograph({central(0.9)});
  EXPECT_NEAR(brightest_row(level, 80), brightest_row(level, 120), 1);
  // By hand: 6 Hz at 0.5 cycles/deg is 12 deg/s, or 4.8 pixels in 20 ms.
  const Photograph later = screen.photograph({central(0.9)}, {Seconds{0.02}});
  EXPECT_NEAR(brightest_row(level, 100) - brightest_row(later, 100), 4.8, 1.5);
  // By hand: 40 pixels * tan(10 deg) = 7.1 pixels.
  const Photograph tilted = screen.photograph({central(0.9, 10)});
  EXPECT_NEAR(brightest_row(tilted, 80) - brightest_row(tilted, 120), 7.1, 1.5);
}

TEST(Renderer, ShowsHalfLuminanceAsGray186AndLeavesNoEdgeRoundAPatch) {
  Screen screen(small_display());
  for (const std::uint64_t noise : {1U, 2U, 3U}) {
    const Photograph blank = screen.photograph({central(0)}, {{}, noise * 0x9E3779B97F4A7C15U});
    EXPECT_EQ(std::set(blank.rgb.begin(), blank.rgb.end()), std::set<std::uint8_t>{186});
  }
}

TEST(Renderer, MakesAContrastOfATenthOfAStepRightOnAverage) {
  // One step from gray 186 is a contrast of 0.012.
  constexpr double contrast = 0.0012;
  Screen screen(small_display());
  std::mt19937_64 bits(2);
  double matched = 0;
  double energy = 0;
  for (int frame = 0; frame < 200; ++frame) {
    const Photograph photo = screen.photograph({central(contrast)}, {{}, bits()});
    for (int row = 50; row < 150; ++row) {
      for (int column = 50; column < 150; ++column) {
        const double x = (column - 99.5) / 20;
        const double y = (row - 99.5) / 20;
        const double pattern = std::exp(-(x * x + y * y) / 2) * std::cos(M_PI * y);
        matched += pattern * (photo.luminance(column, row) / screen.background().value - 1);
        energy += pattern * pattern;
      }
    }
  }
  EXPECT_NEAR(matched / energy / contrast, 1, 0.02);
}

TEST(Renderer, DithersAlikeForOneSeedAndAfreshForAnother) {
  Screen screen(small_display());
  const Photograph first = screen.photograph({central(0.01)}, {{}, 0x1234'5678'9ABC'DEF0});
  EXPECT_EQ(screen.photograph({central(0.01)}, {{}, 0x1234'5678'9ABC'DEF0}).rgb, first.rgb);
  EXPECT_NE(screen.photograph({central(0.01)}, {{}, 0x0FED'CBA9'8765'4321}).rgb, first.rgb);
}

TEST(Renderer, KeepsEveryPixelWithinOneStepOfOverlappingPatchesSummed) {
  Screen screen(small_display());
  for_all([&] {
    const double first = between(0, 0.5);
    const double second = between(0, 0.49);
    const Photograph photo = screen.photograph({central(first), central(second, 90)},
                                               {{}, *rc::gen::arbitrary<std::uint64_t>()});
    for (int pixel = 60; pixel < 140; ++pixel) {
      const double x = (pixel - 99.5) / 20;
      const double y = 4.5 / 20;
      const double sum = std::exp(-(x * x + y * y) / 2) *
                         (first * std::cos(M_PI * y) + second * std::cos(M_PI * x));
      const double code = 255 * std::pow(screen.background().value * (1 + sum) / 120, 1 / 2.2);
      RC_ASSERT(std::abs(photo.rgb[std::size_t{3} * (95 * 200 + pixel)] - code) < 1.001);
    }
  });
}

TEST(Renderer, LetsNoTextAlterAGabor) {
  Screen screen(small_display());
  const Text text{.words = "Grüße", .centre = {{0}, {4.5}}, .size = {0.6}, .wrap = {10}};
  const Photograph before = screen.photograph({central(0.2)});
  const Photograph beside = screen.photograph({text, central(0.2)});
  const std::ptrdiff_t below_text = std::ptrdiff_t{3} * 200 * 20;
  EXPECT_EQ(*std::min_element(beside.rgb.begin(), beside.rgb.begin() + below_text), 0);
  EXPECT_TRUE(std::equal(before.rgb.begin() + below_text, before.rgb.end(),
                         beside.rgb.begin() + below_text));
  EXPECT_EQ(screen.photograph({central(0.2)}).rgb, before.rgb);
}

TEST(Renderer, LightsOnlyTheArmThatPointsAtTheCuedCornerAndAllArmsEqually) {
  Screen screen(small_display());
  std::vector<double> light;
  for (int lit = 0; lit < 4; ++lit) {
    Cross cross{.arm_length = {2}, .line_width = {0.3}};
    for (int arm = 0; arm < 4; ++arm)
      cross.arms.push_back({{45.0 + 90 * arm}, {arm == lit ? 120.0 : 0}});
    const Photograph photo = screen.photograph({cross});
    const std::array ends{photo.luminance(120, 79), photo.luminance(79, 79),
                          photo.luminance(79, 120), photo.luminance(120, 120)};
    for (int arm = 0; arm < 4; ++arm) EXPECT_EQ(ends[arm], arm == lit ? 120 : 0);
    light.push_back(std::reduce(photo.rgb.begin(), photo.rgb.end(), 0.0));
  }
  EXPECT_EQ(std::ranges::count(light, light.front()), 4);
}

}  // namespace
}  // namespace limen::test
