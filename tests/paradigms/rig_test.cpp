#include "paradigms/rig.h"

#include <gmock/gmock.h>

#include "paradigms/input/table.h"
#include "tests/support/files.h"

namespace limen::test {
namespace {

using testing::HasSubstr;

Rig rig_with_readings(std::string_view readings) {
  Folder folder;
  folder.write("lab/gray.csv", readings);
  return read_rig(folder.write("lab/rig.yaml",
                               "width: 400 mm\ndistance: 0.57 m\nresolution: [1280, 960]\n"
                               "refresh: 100 Hz\ngamma: {source: measured, table: gray.csv}\n"));
}

TEST(Rig, ReadsUnitsAndATableBesideIt) {
  const Rig rig = rig_with_readings("level,luminance\n255,100\n0,1\n64,6\n128,22\n192,54\n");
  EXPECT_DOUBLE_EQ(rig.geometry.width.value, 40);
  EXPECT_DOUBLE_EQ(rig.geometry.height.value, 30);
  EXPECT_DOUBLE_EQ(rig.geometry.distance.value, 57);
  EXPECT_EQ(rig.gamma.nearest_code({22}), 128);
  EXPECT_TRUE(rig.gamma_measured);
}

TEST(Rig, PassesThroughTheReadingsOfRealDisplays) {
  for (const char* name : {"photometer_crt.csv", "photometer_lcd.csv"}) {
    SKIP_WITHOUT(published_data(name));
    const Rig rig = rig_with_readings(contents(published_data(name)));
    Table::read(published_data(name), {{"level", "luminance"}})
        .for_each_row([&](const Table::Row& row) {
          EXPECT_EQ(rig.gamma.table().at(static_cast<int>(row.number(0))).value, row.number(1));
        });
  }
}

TEST(Rig, RefusesReadingsThatCannotBeInverted) {
  const auto refusal_of = [](const std::string& rows) {
    return refusal([&] { rig_with_readings("level,luminance\n0,1\n64,6\n128,22\n" + rows); });
  };
  EXPECT_THAT(
      refusal_of("192,20\n255,100\n"),
      HasSubstr("gray.csv:5: column luminance: luminance falls between levels 128 and 192"));
  EXPECT_THAT(refusal_of("192,54\n240,90\n"), HasSubstr("do not cover"));
  EXPECT_THAT(refusal_of("128,23\n255,100\n"), HasSubstr("level 128 is repeated"));
  EXPECT_THAT(refusal_of("0.75,54\n255,100\n"), HasSubstr("0.75 is not a gray level"));
}

TEST(Rig, RefusesSettingsThatWouldBeGuesses) {
  const auto refusal_of = [](const char* from, const char* to) {
    return refusal([&] {
      parse_rig({"rig.yaml", edited(reference_rig().source.text, from, to)}, {});
    });
  };
  EXPECT_THAT(refusal_of("57 cm", "57"), HasSubstr("distance: '57' has no unit. Write 57 cm"));
  EXPECT_THAT(refusal_of("refresh: 100 Hz", ""), HasSubstr("'refresh' is missing"));
  EXPECT_THAT(refusal_of("source: assumed", ""), HasSubstr("'source' is missing"));
  EXPECT_THAT(refusal_of("2.2", "0.4545"), HasSubstr("from 1 to 5"));
}

TEST(Rig, CountsARateWithinHalfAPercentAsNominal) {
  EXPECT_EQ(nominal({99.8}).value, 100);
  EXPECT_EQ(nominal({59.94}).value, 60);
  EXPECT_EQ(nominal({59.5}).value, 59.5);
}

}  // namespace
}  // namespace limen::test
