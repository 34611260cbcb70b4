#include <gmock/gmock.h>

#include <cmath>

#include "paradigms/readings.h"
#include "paradigms/rig.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using testing::EndsWith;
using testing::HasSubstr;
using testing::StartsWith;

constexpr const char* good =
    "level,luminance\n0,1\n32,2\n64,6\n96,12\n128,22\n160,36\n192,54\n224,75\n255,100\n";

Readings readings_in(const std::string& csv) {
  Folder folder;
  return read_readings(std::filesystem::path(folder.write("gray.csv", csv)));
}

TEST(Readings, OfBothRealDisplaysPredictEachInnerLevelToOnePercentWithoutIt) {
  for (const char* name : {"photometer_crt.csv", "photometer_lcd.csv"}) {
    SKIP_WITHOUT(published_data(name));
    EXPECT_LT(worst_left_out(read_readings(published_data(name))).error, 0.01) << name;
  }
}

TEST(Readings, LeftOutShowAMistypedOne) {
  const Misfit misfit = worst_left_out(readings_in(edited(good, "128,22", "128,32")));
  EXPECT_EQ(misfit.level, 128);
  EXPECT_NEAR(misfit.error, 0.1, 0.005);
}

TEST(Readings, ThatCannotBeTrustedAreNamedByLineAndCause) {
  const auto refusal_of = [](const char* from, const char* to) {
    return refusal([&] { readings_in(edited(good, from, to)); });
  };
  EXPECT_THAT(
      refusal_of("192,54", "192,20"),
      HasSubstr("gray.csv:8: luminance falls from 36 cd/m2 at level 160 to 20 at level 192"));
  EXPECT_THAT(refusal_of("224,75", "224,100"),
              HasSubstr("gray.csv:9: luminance saturates at 100 cd/m2 from level 224 up"));
  EXPECT_THAT(refusal_of("160,36", "160,22"), HasSubstr("levels 128 and 160 both read 22"));
  EXPECT_THAT(refusal_of("160,36", "128,23"), HasSubstr("gray.csv:7: level 128 is repeated"));
  EXPECT_THAT(refusal_of("160,36\n", ""),
              HasSubstr("too few: there is none between levels 128 and 192"));
  EXPECT_THAT(refusal_of("255,100\n", ""), HasSubstr("too few: level 255 is missing"));
  EXPECT_THAT(refusal_of("0,1", "0,-1"), HasSubstr("negative"));
  EXPECT_THAT(refusal_of("192,54", "0.75,54"), HasSubstr("0.75 is not a gray level"));
}

TEST(Readings, MayWanderInTheDark) {
  const Readings readings = readings_in(edited(edited(good, "0,1", "0,0.02"), "32,2", "32,-0.01"));
  EXPECT_EQ(readings[1].luminance.value, 0.02);
}

TEST(Readings, GiveAnyUsualDisplaysCurveAtEightBitsOrTen) {
  for_all([] {
    const double exponent = between(1.6, 3);
    const double black = between(0, 3);
    const int bits = 8 + 2 * whole_between(0, 1);
    const int top = (1 << bits) - 1;
    const auto truth = [&](double code) { return black + 100 * std::pow(code / top, exponent); };
    Readings readings;
    for (int step = 0; step <= 16; ++step) {
      const int level = std::min(255, 16 * step);
      readings.push_back({level, {truth(std::round(level * top / 255.0))}});
    }
    const GammaCurve curve = GammaCurve::through(checked(readings, ""), bits);
    RC_ASSERT(curve.top_code() == top);
    for (int code = 0; code <= top; ++code)
      RC_ASSERT(std::abs(curve.table()[code].value - truth(code)) < 0.1);
  });
}

TEST(Calibration, ReplacesARigsGammaAndNothingElse) {
  using namespace std::chrono;
  Calibration calibration{.date = 2026y / March / 9, .meter = "pr-655", .linearity_error = 0.0042};
  calibration.ramp.channels[2][8] = 30000;
  const std::string before = "# Room 2\nwidth: 40 cm\n\n";
  const std::string after =
      "\n# From the chin rest\ndistance: 57 cm\nresolution: [1280, 960]\nrefresh: 100 Hz\n";
  for (const char* gamma : {"Gamma:\n  source: assumed\n# old\n\n  exponent: 2\n",
                            "gamma: {table: a.csv,\n  source: measured}\n"}) {
    const std::string text =
        with_gamma({"rig.yaml", std::string(before).append(gamma).append(after)},
                   gamma_lines(calibration, readings_in(good)));
    EXPECT_THAT(text, StartsWith(before + "gamma:"));
    EXPECT_THAT(text, EndsWith("255: 100 cd/m2\n" + after));
    const Rig rig = parse_rig({"rig.yaml", text}, {});
    EXPECT_EQ(rig.gamma.table()[128].value, 22);
    EXPECT_EQ(rig.calibration.value().date, calibration.date);
    EXPECT_EQ(rig.calibration->ramp.channels, calibration.ramp.channels);
    EXPECT_DOUBLE_EQ(rig.calibration->linearity_error.value(), 0.0042);
  }
}

TEST(Calibration, RefusesADateThatCouldBeReadTwoWays) {
  for (const char* date : {"03/04/2026", "2026-02-30", "26-01-02", "2026-1-2x"})
    EXPECT_THAT(refusal([&] { read_date(Setting::of_option("--date", date)); }),
                HasSubstr("is not a date"));
}

TEST(Ramp, CountsAShiftedByteAsLinearButNotOnePercentLessBlue) {
  Ramp ramp = Ramp::linear();
  ramp.channels[2].back() = 255 << 8;
  EXPECT_TRUE(ramp.matches(Ramp::linear()));
  ramp.channels[2].back() = 64880;
  EXPECT_FALSE(ramp.matches(Ramp::linear()));
}

}  // namespace
}  // namespace limen::test
