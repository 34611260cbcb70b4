#include "stimuli/gamma.h"

#include <cmath>

#include "tests/support/property.h"

namespace limen::test {
namespace {

TEST(Gamma, GivesCode186ForHalfLuminance) {
  EXPECT_EQ(GammaCurve::power_law(2.2, {0}, {120}).nearest_code({60}), 186);
}

TEST(Gamma, LimitsContrastByTheNearerOfBlackAndWhite) {
  const GammaCurve ideal = GammaCurve::power_law(2.2, {0}, {100});
  EXPECT_DOUBLE_EQ(ideal.contrast_ceiling({50}).value, 1);
  EXPECT_DOUBLE_EQ(ideal.contrast_ceiling({60}).value, 40.0 / 60);
  EXPECT_DOUBLE_EQ(GammaCurve::power_law(2.2, {5}, {100}).contrast_ceiling({25}).value, 0.8);
}

TEST(Gamma, RecoversAPowerLawFromNineReadings) {
  const auto truth = [](int code) { return 0.5 + 100 * std::pow(code / 255.0, 2.5); };
  std::vector<GammaCurve::Reading> readings;
  for (const int code : {0, 32, 64, 96, 128, 160, 192, 224, 255}) {
    readings.push_back({code, {truth(code)}});
  }
  const GammaCurve curve = GammaCurve::through(readings);
  for (int code = 0; code <= 255; ++code) {
    EXPECT_NEAR(curve.table()[code].value, truth(code), 0.05) << code;
  }
}

TEST(Gamma, MixesTwoCodesToTheWantedLuminanceOnAnyRisingReadings) {
  for_all([] {
    std::vector<GammaCurve::Reading> readings{{0, {between(0, 2)}}};
    for (int code = 51; code <= 255; code += 51) {
      const bool flat = code < 255 && whole_between(0, 3) == 0;
      readings.push_back(
          {code, readings.back().luminance + Luminance{flat ? 0 : between(0.1, 40)}});
    }
    const GammaCurve curve = GammaCurve::through(readings);
    for (const auto& reading : readings)
      RC_ASSERT(curve.table()[reading.level] == reading.luminance);
    const double wanted = between(curve.black().value, curve.white().value);
    const double code = curve.code_for({wanted});
    const int low = std::min(254, static_cast<int>(code));
    const double mixed =
        std::lerp(curve.table()[low].value, curve.table()[low + 1].value, code - low);
    RC_ASSERT(std::abs(mixed - wanted) < 1e-9);
  });
}

}  // namespace
}  // namespace limen::test
