// Measures each kind of item from its pixels.

#include <epoxy/gl.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <cstdlib>
#include <functional>
#include <random>

#include "tests/stimuli/render/screen.h"
#include "tests/support/allocations.h"

namespace limen::test {
namespace {

using Outline = Shape::Outline;
using Formula = std::function<double(double x, double y)>;

constexpr int side = 200;
constexpr Aperture square{Aperture::Shape::rectangle, {8}, {8}};
constexpr Aperture whole_screen{Aperture::Shape::rectangle, {10}, {10}};

/// The contrast of each pixel of the small display. Places are in degrees, with y up.
struct Field {
  std::vector<double> values;

  static double degrees(int pixel) { return (pixel - 99.5) / 20; }
  [[nodiscard]] double at(double x, double y) const {
    return values.at(static_cast<int>(100 + 20 * y) * side + static_cast<int>(100 + 20 * x));
  }
  /// Of the contrast times a weight, in square degrees.
  [[nodiscard]] double integral(const Formula& weight = [](double, double) { return 1; }) const {
    double sum = 0;
    for (int pixel = 0; pixel < side * side; ++pixel) {
      if (values[pixel] != 0)
        sum += values[pixel] * weight(degrees(pixel % side), degrees(pixel / side));
    }
    return sum / 400;
  }
  [[nodiscard]] std::complex<double> centroid() const {
    return std::complex(integral([](double x, double) { return x; }),
                        integral([](double, double y) { return y; })) /
           integral();
  }
  [[nodiscard]] double mean_power(int exponent) const {
    double sum = 0;
    for (const double value : values) sum += std::pow(value, exponent);
    return sum / (side * side);
  }
  /// Of the middle with `later`, moved back by so many pixels.
  [[nodiscard]] double correlation(const Field& later, int right = 0, int up = 0) const {
    double mine = 0;
    double theirs = 0;
    double product = 0;
    double square_sum = 0;
    constexpr double count = 110 * 110;
    for (int row = 45; row < 155; ++row) {
      for (int column = 45; column < 155; ++column) {
        const double a = values[row * side + column];
        const double b = later.values[(row + up) * side + column + right];
        mine += a;
        theirs += b;
        product += a * b;
        square_sum += (a * a + b * b) / 2;
      }
    }
    return (product - mine * theirs / count) / (square_sum - mine * theirs / count);
  }
  /// At whole numbers of cycles across the screen, which is 10 degrees.
  [[nodiscard]] std::vector<std::vector<double>> power_up_to(int most) const {
    std::vector<std::complex<double>> turns(side);
    for (int step = 0; step < side; ++step) turns[step] = std::polar(1.0, -2 * M_PI * step / side);
    std::vector<std::vector<double>> power;
    for (int across = 0; across <= most; ++across) {
      std::vector<std::complex<double>> rows(side);
      for (int pixel = 0; pixel < side * side; ++pixel)
        rows[pixel / side] += values[pixel] * turns[across * (pixel % side) % side];
      power.emplace_back();
      for (int up = -most; up <= most; ++up) {
        std::complex<double> sum;
        for (int row = 0; row < side; ++row) sum += rows[row] * turns[(up + side) * row % side];
        power.back().push_back(std::norm(sum) / std::pow(side, 4) * (across > 0 ? 2 : 1));
      }
    }
    return power;
  }
};

class Items : public testing::Test {
 protected:
  /// One gray step at white, as a contrast. Dither leaves every pixel within it.
  static constexpr double step = 0.0175;

  Moment at_frame(int frame) { return {.noise = bits(), .frame = {frame}}; }

  [[nodiscard]] Field field_of(const Photograph& photo) const {
    Field field;
    for (int pixel = 0; pixel < side * side; ++pixel)
      field.values.push_back(photo.luminance(pixel % side, side - 1 - pixel / side) / gray - 1);
    for (double& value : field.values) value = std::abs(value) < 1e-9 ? 0 : value;
    return field;
  }
  Field see(std::vector<Item> items, int frame = 0) {
    return field_of(screen.photograph(std::move(items), at_frame(frame)));
  }

  static double worst_error(const Field& field, const Formula& wanted) {
    double worst = 0;
    for (int pixel = 0; pixel < side * side; ++pixel) {
      const double value = wanted(Field::degrees(pixel % side), Field::degrees(pixel / side));
      worst = std::max(worst, std::abs(field.values[pixel] - value));
    }
    return worst;
  }

  [[nodiscard]] Luminance with_contrast(double contrast) const { return {gray * (1 + contrast)}; }

  [[nodiscard]] Picture picture(int pixels, double degrees,
                                const std::function<double(int column, int row)>& shade) const {
    Bitmap bitmap{pixels, pixels};
    for (int pixel = 0; pixel < pixels * pixels; ++pixel)
      bitmap.gray.push_back(static_cast<float>(shade(pixel % pixels, pixel / pixels)));
    bitmap.alpha.assign(bitmap.gray.size(), 1);
    return {.width = {degrees},
            .height = {degrees},
            .dark = with_contrast(-0.8),
            .light = with_contrast(0.8),
            .bitmap = std::make_shared<const Bitmap>(std::move(bitmap))};
  }

  [[nodiscard]] DotField dots(int count) const {
    return {.diameter = {9},
            .dot_size = {0.1},
            .count = count,
            .luminance = with_contrast(0.9),
            .speed = {5},
            .coherence = 1,
            .seed = 1};
  }

  /// One of each kind that is not a Gabor or a tracking display, all in the middle.
  [[nodiscard]] std::vector<Item> each_kind() const {
    return {Grating{.aperture = {{}, {2}, {2}}, .frequency = {2}, .contrast = {0.2}},
            Noise{.aperture = {{}, {2}, {2}}, .contrast = {0.1}, .renewal = {1}},
            Noise{.aperture = {{}, {2}, {2}},
                  .contrast = {0.1},
                  .high = {4},
                  .renewal = {1},
                  .samples = 3},
            picture(64, 2, [](int column, int) { return column / 64.0; }),
            Shape{.length = {1}},
            Text{.words = "E", .size = {1}, .wrap = {9}},
            Cross{.arm_length = {0.5}, .line_width = {0.1}, .arms = {{}}},
            DotField{.diameter = {2}, .dot_size = {0.1}, .count = 50, .speed = {1}}};
  }

  Screen screen{small_display()};
  double gray = screen.background().value;
  std::mt19937_64 bits{3};
};

double wave(double x, double y, double orientation_deg, double frequency, double cycles = 0) {
  const double angle = orientation_deg * M_PI / 180;
  return std::cos(2 * M_PI * (frequency * (y * std::cos(angle) - x * std::sin(angle)) + cycles));
}

double raised_cosine(double depth) {
  return (1 - std::cos(M_PI * std::clamp(depth, 0.0, 1.0))) / 2;
}

TEST_F(Items, GratingDriftsAndReversesBehindEachAperture) {
  const std::vector<std::pair<Aperture, Formula>> apertures{
      {{Aperture::Shape::gaussian, {8}, {8}},
       [](double x, double y) { return std::exp(-(x * x + y * y) / 2); }},
      {{Aperture::Shape::circle, {8}, {8}, {1.5}},
       [](double x, double y) { return raised_cosine((4 - std::hypot(x, y)) / 1.5); }},
      {{Aperture::Shape::rectangle, {8}, {4}, {1}},
       [](double x, double y) {
         return raised_cosine(4 - std::abs(x)) * raised_cosine(2 - std::abs(y));
       }},
      {{Aperture::Shape::rectangle, {3}, {6}},
       [](double x, double y) { return std::abs(x) < 1.5 && std::abs(y) < 3 ? 1 : 0; }}};
  for (const auto& entry : apertures) {
    // By hand: frame 7 at an age of 13 is 0.2 s. That is 0.6 cycles of drift, and cos(144 deg).
    const Grating grating{{}, entry.first, {25}, {1.3}, {0.9}, {3}, {2}, {90}, {13}};
    EXPECT_LT(worst_error(see({grating}, 7),
                          [&](double x, double y) {
                            return -0.809017 * 0.9 * entry.second(x, y) *
                                   wave(x, y, 25, 1.3, 0.25 - 0.6);
                          }),
              step);
  }
  const Grating even{.aperture = {Aperture::Shape::circle, {3}, {3}}, .contrast = {0.5}};
  EXPECT_NEAR(see({even}).integral() / (0.5 * M_PI * 1.5 * 1.5), 1, 0.002);
}

TEST_F(Items, PlaidAndAHundredGaborsOnTopOfEachOtherAddInLinearLight) {
  const Field plaid = see(
      {Grating{{}, whole_screen, {30}, {1}, {0.45}}, Grating{{}, whole_screen, {-60}, {2}, {0.5}}});
  EXPECT_LT(worst_error(plaid,
                        [](double x, double y) {
                          return 0.45 * wave(x, y, 30, 1) + 0.5 * wave(x, y, -60, 2);
                        }),
            step);
  // Their running sum leaves the display's range, and comes back.
  std::vector<Item> pile(60, Gabor{{}, {10}, {1}, {1}, {0.04}});
  pile.insert(pile.end(), 40, Gabor{{}, {10}, {1}, {1}, {0.04}, {}, {180}});
  EXPECT_LT(worst_error(see(pile),
                        [](double x, double y) {
                          return 0.8 * std::exp(-(x * x + y * y) / 2) * wave(x, y, 10, 1);
                        }),
            step);
}

TEST_F(Items, NoiseAndPicturesAddToGratings) {
  const std::vector<Item> parts{Noise{.aperture = square, .contrast = {0.03}},
                                picture(2, 3, [](int column, int) { return 0.25 + column / 2.0; }),
                                Grating{{}, square, {30}, {1}, {0.3}}};
  const std::array alone{see({parts[0]}), see({parts[1]}), see({parts[2]})};
  EXPECT_LT(worst_error(see(parts),
                        [&](double x, double y) {
                          return alone[0].at(x, y) + alone[1].at(x, y) + alone[2].at(x, y);
                        }),
            4 * step);
}

TEST_F(Items, WhiteNoiseIsNormalWithItsRmsContrastAndCutOff) {
  const Noise noise{.aperture = whole_screen, .contrast = {0.3}, .renewal = {1}, .seed = 5};
  double variance = 0;
  double fourth = 0;
  for (int frame = 0; frame < 25; ++frame) {
    const Field field = see({noise}, frame);
    variance += field.mean_power(2) / 25;
    fourth += field.mean_power(4) / 25;
    EXPECT_NEAR(field.mean_power(1), 0, 0.006);
    EXPECT_NEAR(std::ranges::max(field.values), 0.9, step);
    EXPECT_NEAR(std::ranges::min(field.values), -0.9, step);
  }
  // The standard error is 0.0007, and a cut-off that was not made up for would cost 0.0025.
  EXPECT_NEAR(std::sqrt(variance) / 0.3, 1, 0.0015);
  // By hand, for a normal clipped at 3 SDs.
  EXPECT_NEAR(fourth / (variance * variance), 2.92, 0.02);
  const Field field = see({noise});
  for (const auto& [right, up] : {std::pair{1, 0}, {0, 1}, {1, 1}, {2, 0}, {16, 0}})
    EXPECT_NEAR(field.correlation(field, right, up), 0, 0.03);
}

TEST_F(Items, NoiseHasWholeElementsAndIsRenewedOnTime) {
  for (const double high : {0.0, 9.0}) {
    Noise noise{.aperture = square,
                .contrast = {0.3},
                .element = {0.21},
                .high = {high},
                .renewal = {3},
                .samples = 3,
                .age = {1}};
    const Field first = see({noise});
    const auto corner = [](double place) { return std::floor(place * 5) / 5 + 0.01; };
    EXPECT_LT(
        worst_error(first, [&](double x, double y) { return first.at(corner(x), corner(y)); }),
        step);
    EXPECT_GT(first.correlation(see({noise}, 1)), 0.999);
    for (const int frame : {2, 5}) EXPECT_NEAR(first.correlation(see({noise}, frame)), 0, 0.12);
    EXPECT_NEAR(first.correlation(see({noise}, 8)), high > 0 ? 1 : 0, 0.12);
    ++noise.seed;
    EXPECT_NEAR(first.correlation(see({noise})), 0, 0.12);
  }
}

TEST_F(Items, FilteredNoiseHasItsRmsContrastBandFalloffAndOrientation) {
  Noise noise{
      .aperture = whole_screen, .contrast = {0.3}, .low = {0.8}, .high = {3.2}, .falloff = 1};
  const auto power_where = [](const auto& power, const Formula& weight) {
    double sum = 0;
    for (int across = 0; across <= 35; ++across) {
      for (int up = -35; up <= 35; ++up)
        sum += power[across][up + 35] * weight(across / 10.0, up / 10.0);
    }
    return sum / 0.09;
  };
  const auto band = [](double low, double high) {
    return [=](double x, double y) { return std::hypot(x, y) >= low && std::hypot(x, y) < high; };
  };
  const Field field = see({noise});
  EXPECT_NEAR(std::sqrt(field.mean_power(2)), 0.3, 0.0005);
  EXPECT_NEAR(field.mean_power(1), 0, 0.0005);
  EXPECT_LT(std::ranges::max(field.values), 0.9 + step);
  EXPECT_GT(std::ranges::min(field.values), -0.9 - step);
  const auto power = field.power_up_to(35);
  EXPECT_GT(power_where(power, band(0.65, 3.35)), 0.98);
  // At 1/f each octave has the same power. Without the falloff the lower would have a fifth.
  // One sample's share has an SD of about 0.025.
  double lower = 0;
  for (noise.seed = 0; noise.seed < 16; ++noise.seed)
    lower += power_where(see({noise}).power_up_to(35), band(0, 1.6)) / 16;
  EXPECT_NEAR(lower, 0.5, 0.025);

  noise.orientation = {30};
  noise.orientation_width = {40};
  // Stripes at 30 deg change along -60 deg.
  EXPECT_GT(power_where(see({noise}).power_up_to(35),
                        [](double x, double y) {
                          return std::abs(std::atan2(y, x) * 180 / M_PI + 60) < 26;
                        }),
            0.95);
}

TEST_F(Items, ShapesHaveTheirAreaAndLuminanceAnywhereOnTheGrid) {
  const std::vector<std::pair<Shape, double>> shapes{
      {{.length = {0.04}}, M_PI * 0.02 * 0.02},
      {{.length = {0.5}}, M_PI * 0.25 * 0.25},
      {{.length = {8}}, M_PI * 16},
      {{.length = {1}, .hole = {0.9}}, M_PI * (0.25 - 0.2025)},
      {{.length = {6}, .hole = {5.96}}, M_PI * (9 - 2.98 * 2.98)},
      {{{}, Outline::rectangle, {3}, {1.23}}, 3.69},
      {{{}, Outline::rectangle, {6}, {0.02}, {}, {45}}, 0.12}};
  for (auto [shape, area] : shapes) {
    for (const double contrast : {-1.0, 0.7}) {
      shape.luminance = with_contrast(contrast);
      shape.centre = {{0.31 * contrast}, {0.017}};
      const Field field = see({shape});
      // Dither moves a pixel by an SD of under half a step.
      const auto pixels =
          static_cast<double>(std::ssize(field.values) - std::ranges::count(field.values, 0));
      EXPECT_NEAR(field.integral(), contrast * area, 1.5 * step * std::sqrt(pixels) / 400) << area;
      EXPECT_LT(std::abs(field.centroid() - std::complex(0.31 * contrast, 0.017)), 0.02) << area;
    }
  }
  const Field bar = see({Shape{{}, Outline::rectangle, {6}, {0.3}, {}, {30}}});
  EXPECT_EQ(bar.at(1.73, 1), -1);
  EXPECT_EQ(bar.at(1.73, -1), 0);
}

TEST_F(Items, MarksHideWhatIsUnderThemWithEdgesInLinearLight) {
  const Grating under{{}, whole_screen, {20}, {0.7}, {0.9}};
  DotField sparse = dots(12);
  sparse.luminance = {};
  sparse.dot_size = {0.3};
  for (const Item& mark : std::vector<Item>{
           Shape{.length = {4}, .hole = {3}}, Text{.words = "Wave", .size = {2}, .wrap = {9}},
           sparse, Cross{.arm_length = {3}, .line_width = {0.2}, .arms = {{{45}}, {{225}}}}}) {
    // Black on gray shows how much of each pixel the mark covers.
    const Field alone = see({mark});
    EXPECT_LT(worst_error(see({mark, under}),
                          [&](double x, double y) {
                            return (1 + alone.at(x, y)) * (1 + 0.9 * wave(x, y, 20, 0.7)) - 1;
                          }),
              2.5 * step);
  }
  const Field eye = see({Shape{.length = {4}}, Shape{.length = {2}, .luminance = {gray}},
                         Shape{.length = {1}, .luminance = with_contrast(0.5)}});
  EXPECT_NEAR(eye.integral(), M_PI * (-4 + 1 + 0.5 * 0.25), 0.005);
}

TEST_F(Items, MarksOfAQuarterOfAStepAreRightOnAverage) {
  const auto marks = [&](double contrast) {
    DotField field = dots(30);
    field.dot_size = {0.8};
    field.luminance = with_contrast(contrast);
    return std::vector<Item>{
        Shape{.length = {4}, .luminance = field.luminance}, field,
        Text{.words = "B", .size = {8}, .wrap = {9}, .luminance = field.luminance}};
  };
  for (const double contrast : {0.003, -0.003}) {
    for (int kind = 0; kind < 3; ++kind) {
      const double area = -see({marks(-1)[kind]}).integral();
      double light = 0;
      for (int frame = 0; frame < 8; ++frame) light += see({marks(contrast)[kind]}).integral() / 8;
      EXPECT_NEAR(light / area / contrast, 1, 0.03) << kind;
    }
  }
}

TEST_F(Items, LetterIsCentredOnItsInkAndSizedByItsEm) {
  for (const char* letter : {"E", "L", "g", "x", "É", "."}) {
    const Field field = see({Text{letter, {{1.02}, {-0.51}}, {2}, {9}}});
    std::vector<double> xs;
    std::vector<double> ys;
    for (int pixel = 0; pixel < side * side; ++pixel) {
      if (field.values[pixel] > -0.1) continue;
      xs.push_back(Field::degrees(pixel % side));
      ys.push_back(Field::degrees(pixel / side));
    }
    EXPECT_NEAR((std::ranges::min(xs) + std::ranges::max(xs)) / 2, 1.02, 0.05) << letter;
    EXPECT_NEAR((ys.front() + ys.back()) / 2, -0.51, 0.05) << letter;
    // From DejaVu Sans's metrics: capitals are 1493 of 2048 units high.
    if (*letter == 'E') {
      EXPECT_NEAR(ys.back() - ys.front() + 0.05, 2 * 1493.0 / 2048, 0.05);
    }
  }
}

TEST_F(Items, PictureIsUprightPixelForPixelAndTurnsAnticlockwise) {
  const auto shade = [](int column, int row) { return (column * 7 + row * 3) % 11 / 10.0; };
  Picture shown = picture(80, 4, shade);
  const auto wanted = [&](double x, double y) {
    if (std::abs(x) > 2 || std::abs(y) > 2) return 0.0;
    return 1.6 * shade(static_cast<int>(40 + 20 * x), static_cast<int>(40 - 20 * y)) - 0.8;
  };
  EXPECT_LT(worst_error(see({shown}), wanted), step);
  shown.rotation = {90};
  EXPECT_LT(worst_error(see({shown}), [&](double x, double y) { return wanted(y, -x); }), step);

  shown.bitmap = std::make_shared<const Bitmap>(Bitmap{1, 1, {1}, {0.25}});
  shown.rotation = {30};
  EXPECT_NEAR(see({shown}).integral(), 16 * 0.25 * 0.8, 0.005);
}

TEST_F(Items, ShrunkPictureKeepsCoarseStripesAndLosesThoseThatWouldAlias) {
  const auto stripes = [](int column, int /*row*/) {
    return 0.5 + 0.2 * std::cos(2 * M_PI * 4 * (column + 0.5) / 400) +
           0.3 * std::cos(2 * M_PI * 90 * column / 400);
  };
  Scene scene{{gray}, {picture(400, 5, stripes)}};
  scene.courses = {{0, "width_deg", Course::Follows::frame, {5, 3, 4}}};
  screen.renderer().prepare(std::array{&std::as_const(scene)});
  for (int frame = 0; frame < 3; ++frame) {
    follow_courses(scene, {frame}, 0);
    const double width = scene.courses[0].values[frame];
    const Field field = field_of(screen.redraw(scene, at_frame(frame)));
    for (int column = 75; column < 125; ++column) {
      const double x = Field::degrees(column);
      EXPECT_NEAR(field.at(x, 0), 0.32 * std::cos(2 * M_PI * 4 * x / width), step);
    }
  }
}

TEST_F(Items, DotsAt90DegreesAnd5DegreesASecondRiseATwentiethOfADegreeAFrame) {
  DotField field = dots(1);
  field.dot_size = {0.4};
  for (const double direction : {90, 200}) {
    for (const double contrast : {0.9, -1.0}) {
      field.direction = {direction};
      field.luminance = with_contrast(contrast);
      field.age = {0};
      const Field first = see({field});
      EXPECT_NEAR(first.integral() / (contrast * M_PI * 0.04), 1, 0.005);
      field.age = {4};
      const std::complex<double> moved = see({field}, 6).centroid() - first.centroid();
      EXPECT_LT(std::abs(moved / 10.0 - std::polar(0.05, direction * M_PI / 180)), 0.0002);
    }
  }
}

TEST_F(Items, DotsHaveTheirCoherenceAndLifetime) {
  DotField field = dots(500);
  field.speed = {50};
  // The share of the dots that are found again 10 pixels to the right for each frame.
  const auto carried = [&](int frames) {
    double share = 0;
    for (field.seed = 0; field.seed < 12; ++field.seed)
      share += see({field}, 3).correlation(see({field}, 3 + frames), 10 * frames) / 12;
    return share;
  };
  EXPECT_NEAR(carried(1), 1, 0.02);
  field.lifetime = {3};
  EXPECT_NEAR(carried(1), 2.0 / 3, 0.03);
  EXPECT_NEAR(carried(3), 0, 0.03);
  field.lifetime = {0};
  field.coherence = 0.4;
  field.others = DotField::Others::random_position;
  EXPECT_NEAR(carried(1), 0.4, 0.03);
  field.others = DotField::Others::random_direction;
  EXPECT_NEAR(carried(2), 0.4, 0.03);
}

TEST_F(Items, DotsWithNoSignalKeepTheirSpeedAndADirectionEach) {
  DotField field = dots(1);
  field.coherence = 0;
  field.dot_size = {0.4};
  std::complex<double> resultant;
  int straight = 0;
  for (field.seed = 0; field.seed < 30; ++field.seed) {
    const std::array path{see({field}, 0).centroid(), see({field}, 1).centroid(),
                          see({field}, 2).centroid()};
    const std::complex<double> move = path[1] - path[0];
    if (std::abs(std::abs(move) - 0.05) < 0.002 && std::abs(path[2] - path[1] - move) < 0.004)
      ++straight;
    resultant += move / std::abs(move) / 30.0;
  }
  // One in 75 reaches the rim within two frames.
  EXPECT_GE(straight, 28);
  EXPECT_LT(std::abs(resultant), 0.4);
}

TEST_F(Items, TenThousandDotsStayEvenlySpreadAndStartAfreshWithAnotherSeed) {
  DotField field = dots(10'000);
  field.dot_size = {0.03};
  for (const int frame : {0, 137, 500}) {
    const Field seen = see({field}, frame);
    const auto share = [&](const Formula& part) { return seen.integral(part) / seen.integral(); };
    EXPECT_NEAR(share([](double x, double) { return x > 0; }), 0.5, 0.02);
    EXPECT_NEAR(share([](double, double y) { return y > 0; }), 0.5, 0.02);
    EXPECT_NEAR(share([](double x, double y) { return x * x + y * y < 4.5 * 4.5 / 2; }), 0.5, 0.02);
    EXPECT_EQ(share([](double x, double y) { return std::hypot(x, y) > 4.56; }), 0);
  }
  const Field first = see({field});
  ++field.seed;
  EXPECT_NEAR(first.correlation(see({field})), 0, 0.03);
}

TEST_F(Items, LeaveAGaborBesideThemAndAfterThemUnaltered) {
  const Gabor gabor{{{0}, {3.4}}, {20}, {2}, {0.3}, {0.2}};
  const Photograph before = screen.photograph({gabor});
  std::vector<std::vector<Item>> companies{each_kind()};
  for (const Item& item : each_kind()) companies.push_back({item});
  for (std::vector<Item> items : companies) {
    items.emplace_back(gabor);
    EXPECT_TRUE(std::equal(before.rgb.begin(), before.rgb.begin() + std::ptrdiff_t{3} * side * 70,
                           screen.photograph(items).rgb.begin()));
    EXPECT_EQ(screen.photograph({gabor}).rgb, before.rgb);
  }
}

TEST(SmallScreen, DrawsItemsThatAreTooFineOrTooLargeForIt) {
  Screen screen({.columns = 40, .rows = 30});
  EXPECT_NO_THROW(screen.photograph(
      {Noise{.aperture = square, .contrast = {0.2}, .low = {4}, .high = {8}},
       Noise{.aperture = {{}, {0.1}, {0.1}}, .contrast = {0.2}, .high = {8}},
       Grating{.aperture = {{}, {500}, {500}}}, Grating{}, Shape{}, DotField{.count = 3},
       Text{"x", {}, {0.1}, {1}}, Text{"", {{60}, {0}}, {0.1}, {1}},
       Picture{.bitmap = std::make_shared<const Bitmap>(Bitmap{1, 1, {1}, {1}})}}));
}

/// Counts the calls of one OpenGL function, which must have been called before.
template <auto& function>
class Calls {
 public:
  Calls() {
    original = function;
    count = 0;
    function = [](auto... arguments) {
      ++count;
      original(arguments...);
    };
  }
  ~Calls() { function = original; }

  static inline int count = 0;

 private:
  static inline std::remove_reference_t<decltype(function)> original;
};

TEST_F(Items, AHundredGaborsAHundredShapesAndTenThousandDotsTakeFourDrawCalls) {
  Scene scene{{gray}, {dots(10'000)}};
  for (int index = 0; index < 100; ++index) {
    const Point place = point_at({index / 25.0}, {index * 137.5});
    scene.items.emplace_back(Gabor{place, {}, {2}, {0.2}, {0.1}});
    scene.items.emplace_back(Shape{place, static_cast<Outline>(index % 2), {0.2}, {0.1}});
  }
  screen.renderer().prepare(std::array{&std::as_const(scene)});
  const Calls<glDrawArrays> plain;
  const Calls<glDrawArraysInstanced> instanced;
  screen.redraw(scene);
  EXPECT_EQ(plain.count + instanced.count, 4);
}

TEST_F(Items, MoveMeetAndChangeWithoutAllocatingOrUploading) {
  Scene scene{{gray}, each_kind()};
  for (std::size_t item = 0; item < scene.items.size(); ++item) {
    const Point apart = point_at({4}, {45.0 * static_cast<double>(item)});
    scene.courses.push_back({item, "x_deg", {}, {0, apart.x.value, 0}});
    scene.courses.push_back({item, "y_deg", {}, {0, apart.y.value, 0}});
    scene.courses.push_back({item, "luminance", {}, {0, 100, 100}});
  }
  scene.courses.push_back({3, "width_deg", {}, {2, 1, 0.5}});
  screen.renderer().prepare(std::array{&std::as_const(scene)});
  const Calls<glTexImage2D> uploads;
  Scene copy = scene;
  const std::size_t before = allocations;
  EXPECT_EQ(before > 0, counts_allocations);
  for (int frame = 0; frame < 4; ++frame) {
    follow_courses(copy, {frame}, 0);
    screen.renderer().draw(copy, at_frame(frame));
    Renderer::finish();
  }
  EXPECT_EQ(allocations - before, 0);
  EXPECT_EQ(uploads.count, 0);
  // Nor is a picture uploaded again after a trial without it.
  see({});
  see({scene.items[3]});
  EXPECT_EQ(uploads.count, 0);
}

}  // namespace
}  // namespace limen::test
