#include "app/devices/keyboard.h"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <linux/input.h>

#include "app/devices/link.h"
#include "tests/support/files.h"

namespace limen::test {
namespace {

using namespace std::chrono_literals;
using Kind = InputEvent::Kind;

/// A pipe stands in for the kernel's device.
class AnEvdevKeyboard : public testing::Test {
 protected:
  AnEvdevKeyboard() {
    std::array<int, 2> ends{};
    EXPECT_EQ(pipe2(ends.data(), O_NONBLOCK), 0);
    keyboard.emplace(Descriptor(ends[0]));
    kernel = Descriptor(ends[1]);
  }

  void send(std::uint16_t type, std::uint16_t code, int value) const {
    const input_event event{{1234, 567891}, type, code, value};
    ASSERT_EQ(write(kernel.number(), &event, sizeof event), sizeof event);
  }

  std::optional<Keyboard> keyboard;
  Descriptor kernel;
};

TEST_F(AnEvdevKeyboard, GivesKeysWithTheKernelsMicroseconds) {
  for (const auto& [value, kind] :
       {std::pair{1, Kind::key_down}, {2, Kind::key_repeat}, {0, Kind::key_up}}) {
    send(EV_MSC, MSC_SCAN, 0x7001d);
    send(EV_KEY, KEY_Z, value);
    send(EV_SYN, SYN_REPORT, 0);
    const InputEvent event = keyboard->poll().value();
    EXPECT_EQ(event.kind, kind);
    EXPECT_EQ(name_of(event.key), "z");
    EXPECT_EQ(event.time, Instant{1'234'567'891us});
    EXPECT_FALSE(keyboard->poll());
  }
}

TEST_F(AnEvdevKeyboard, IsLostOnceWhenUnplugged) {
  kernel = Descriptor();
  EXPECT_EQ(keyboard->poll().value().kind, Kind::device_lost);
  EXPECT_FALSE(keyboard->poll());
  EXPECT_TRUE(keyboard->lost());
}

TEST_F(AnEvdevKeyboard, IsLostWhenTheKernelDropsEvents) {
  send(EV_SYN, SYN_DROPPED, 0);
  EXPECT_EQ(keyboard->poll().value().kind, Kind::device_lost);
}

TEST(Keyboard, RefusesAFileThatIsNoInputDevice) {
  Folder folder;
  EXPECT_THAT([&] { Keyboard::open(folder.write("keys", "")); },
              testing::ThrowsMessage<DeviceError>(testing::HasSubstr("not an input device")));
}

}  // namespace
}  // namespace limen::test
