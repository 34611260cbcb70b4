#include "app/devices/photometers.h"

#include <gmock/gmock.h>

#include <atomic>

#include "app/devices/link.h"
#include "tests/support/files.h"
#include "tests/support/serial_devices.h"

namespace limen::test {
namespace {

using testing::HasSubstr;

constexpr Seconds patience{1};

/// The luminance, or else the message.
std::string result_of(const std::function<Luminance()>& read) {
  try {
    return testing::PrintToString(read().value);
  } catch (const DeviceError& error) {
    return error.what();
  }
}

using Cases = std::vector<std::pair<std::string, std::string>>;

/// Has a meter give each reply in turn, and expects those words in each result.
template <class Open>
void expect_results(SerialDevice (*stand_in)(Measure), Open open, const Cases& cases) {
  std::atomic<std::size_t> asked = 0;
  const SerialDevice device = stand_in([&] { return cases.at(asked++).first; });
  const std::unique_ptr<Photometer> meter = open(device.port(), patience);
  for (const auto& [reply, words] : cases)
    EXPECT_THAT(result_of([&] { return meter->read(); }), HasSubstr(words)) << reply;
}

TEST(Photometers, AMinoltaGivesOnlyWhatItMeasured) {
  expect_results(minolta, open_minolta,
                 {{"OK00,CcPM  61.25", "61.25"},
                  {"OK00,CcPM1234.5", "1234.5"},
                  {"ER10", "over its measuring range"},
                  {"ER30", "battery"},
                  {std::string("OK00,CcPM \0"
                               "23.4",
                               15),
                   "does not understand"},
                  {"OK00,CfPM 17.9", "foot-lamberts"},
                  {"OK00", "does not understand"},
                  {"OK11,CcPM 3.5", "does not understand"},
                  {"OK00,CcPM 6\x01.25", "'OK00,CcPM 6?.25'"},
                  {"", "did not reply"},
                  {"OK00,CcPM 1.5\r\nOK00,CcPM 9.9", "1.5"},
                  {"OK00,CcPM 0.125", "0.125"}});
}

TEST(Photometers, APhotoResearchGivesOnlyWhatItMeasured) {
  expect_results(photo_research, open_photo_research,
                 {{"00000,0,5.812e+01,6.125e+01,6.653e+01", "61.25"},
                  {"-0008", "too dim"},
                  {"-0008,0,0.000e+00,0.000e+00,0.000e+00", "too dim"},
                  {"-0012", "error -12"},
                  {"00000,1,5.812e+01,6.125e+01,6.653e+01", "does not understand"},
                  {"00000,0,5.812e+01,6.1", "does not understand"},
                  {"", "did not reply"}});
}

TEST(Photometers, APhotoResearchIsSetToCandelasAndLeftOutOfRemoteMode) {
  const SerialDevice device = photo_research({});
  open_photo_research(device.port(), patience);
  std::this_thread::sleep_for(Seconds{0.3});
  EXPECT_EQ(device.received(), "QPHOTOSU1\rQ");
}

TEST(Photometers, AnotherMeterOrNoneIsRefusedAndAFileIsLeftAlone) {
  const auto opening = [](const std::string& port) {
    return result_of([&] { return open_minolta(port, patience)->read(); });
  };
  EXPECT_THAT(opening(photo_research({}).port()), HasSubstr("did not reply"));
  Folder folder;
  EXPECT_THAT(opening(folder / "ttyUSB0"), HasSubstr("No such file or directory. Check the cable"));
  EXPECT_THAT(opening(folder.write("notes", "mine")), HasSubstr("not a serial port"));
  EXPECT_EQ(contents(folder / "notes"), "mine");
}

TEST(Photometers, SpotreadGivesOnlyAResultLineWhateverItsExitStatus) {
  Folder folder;
  const std::string path = std::getenv("PATH");
  setenv("PATH", (folder.path().string() + ':' + path).c_str(), 1);
  const Cases cases{
      {"echo ' Result is XYZ: 58.120000 61.250000 66.530000, D50 Lab: 82.5 -2.1 -15.0'", "61.25"},
      {"echo 'Spot read failed due to misread (Timeout)'; echo 'Hit Esc or Q to give up, any other "
       "key to retry:'; read -r key",
       "failed due to misread"},
      {"echo \"Got fatal error 'USB'\"", "fatal error"},
      {"echo 'Spot read needs a calibration before continuing'; read -r key", "needs calibrating"},
      {"echo 'Diagnostic: no instrument detected' >&2; echo ' -v  Verbose' >&2; exit 1",
       "no instrument detected"},
      {"printf ' Result is XYZ: 58.120000 6'", "no reading"},
      {"read -r key", "said nothing"}};
  for (const auto& [behaviour, words] : cases) {
    const std::filesystem::path script =
        folder.write("spotread",
                     "#!/bin/sh\n[ \"$*\" = '-e -O -N -X my lcd.ccss' ] && [ -t 1 ] && [ "
                     "\"$ARGYLL_NOT_INTERACTIVE\" ] || exit 1\n" +
                         behaviour);
    permissions(script, std::filesystem::perms::owner_all);
    EXPECT_THAT(result_of([] {
                  return open_spotread({"-X", "my lcd.ccss"}, patience)->read();
                }),
                HasSubstr(words));
  }
  setenv("PATH", path.c_str(), 1);
}

}  // namespace
}  // namespace limen::test
