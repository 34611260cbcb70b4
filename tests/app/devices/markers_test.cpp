#include <gmock/gmock.h>
#include <termios.h>

#include "app/devices/equipped_station.h"
#include "app/session/trial_loop.h"
#include "tests/support/fake_station.h"
#include "tests/support/network_devices.h"
#include "tests/support/process.h"
#include "tests/support/serial_devices.h"

namespace limen::test {
namespace {

using testing::HasSubstr;
using testing::Optional;

const Trial trial{.place = {.session = 2, .block = 3, .slot = 17},
                  .block_name = "test",
                  .epochs = {{"fixation", Frames{80}}, {"cue", Frames{1}}, {"stimulus", Frames{8}}},
                  .refresh = {100}};

EquippedStation station_with(const Equipment& equipment) {
  Rig rig = reference_rig();
  rig.equipment = equipment;
  return {rig, [] { return std::make_unique<FakeStation>(); }};
}

void present(Station& station, const Trial& shown = trial) {
  TrialLoop(station, TrialLoop::Focus::ignored).present(shown);
}

TEST(Markers, GoDownASerialPortAsOneByteAndThenAZeroButNotForPages) {
  const SerialDevice box(B115200);
  EquippedStation station = station_with(
      {.serial_markers = {{box.port(), 115200, {{"cue", 10}, {"stimulus", 255}, {"end", 3}}}}});
  present(station);
  present(station, {.epochs = trial.epochs, .refresh = {100}});
  wait_until([&] { return box.received().size() >= 6; });
  // A terminal's usual settings would put a carriage return before 10.
  EXPECT_EQ(box.received(), std::string("\x0a\0\xff\0\x03\0", 6));
  EXPECT_FALSE(station.fault());
}

TEST(Markers, ThatCannotBeSentAreAFaultUntilThePortIsBack) {
  Folder folder;
  std::optional<SerialDevice> box(B115200);
  std::filesystem::create_symlink(box->port(), folder / "box");
  EquippedStation station =
      station_with({.serial_markers = {{folder / "box", 115200, {{"cue", 1}}}}});
  box.reset();
  std::filesystem::remove(folder / "box");
  present(station);
  EXPECT_THAT(station.fault(), Optional(HasSubstr("markers cannot be sent")));
  EXPECT_TRUE(station.fault());
  std::filesystem::create_symlink(box.emplace(B115200).port(), folder / "box");
  EXPECT_FALSE(station.fault());
  present(station);
  wait_until([&] { return box->received().size() == 2; });
}

TEST(Markers, ReachAnLslRecorderWithTheTimesOfTheirFlips) {
  SKIP_WITHOUT_LIBLSL();
  ISOLATE_NETWORK_OR_SKIP();
  EquippedStation station = station_with({.lsl_markers = "limen", .liblsl = liblsl_path()});
  LslRecorder recorder;
  present(station);
  for (const auto& [epoch, time] :
       {std::pair{"fixation", 0.01}, {"cue", 0.81}, {"stimulus", 0.82}, {"end", 0.9}}) {
    const auto [text, stamp] = recorder.next().value();
    EXPECT_EQ(text, epoch + std::string(" session=2 block=3 slot=17 attempt=1"));
    EXPECT_NEAR(stamp, time, 1e-9);
  }
  EXPECT_NEAR(Liblsl(liblsl_path()).call<double>("lsl_local_clock"), seconds_on_clock(Clock::now()),
              0.1);
}

}  // namespace
}  // namespace limen::test
