#include <X11/extensions/Xrandr.h>
#undef Status
#undef None
#undef Bool

#include <gmock/gmock.h>

#include <cmath>
#include <cstdlib>
#include <cstring>
#include <new>
#include <thread>

#include "app/devices/equipped_station.h"
#include "app/devices/link.h"
#include "app/devices/window_station.h"
#include "app/session/fixation.h"
#include "paradigms/schedule.h"
#include "tests/support/allocations.h"
#include "tests/support/network_devices.h"
#include "tests/support/process.h"
#include "tests/support/serial_devices.h"
#include "tests/support/x_client.h"

namespace limen::test {
namespace {

using namespace std::chrono_literals;

class OnScreen : public testing::Test {
 protected:
  OnScreen() { setenv("DISPLAY", screen.display().c_str(), 1); }

  VirtualScreen screen;
  Rig rig = reference_rig();
};

/// Counts allocations from the first flip of a trial, and has the answer typed in mid-wait.
class Counting : public EquippedStation {
 public:
  explicit Counting(const Rig& rig, limen::Window::Mode mode = limen::Window::Mode::preview,
                    std::unique_ptr<Speaker> speaker = nullptr)
      : EquippedStation(rig, [&] {
          return std::make_unique<WindowStation>(rig, mode, "PILOT", std::move(speaker));
        }) {}

  void prepare(const Trial& trial) override {
    EquippedStation::prepare(trial);
    at_first_flip.reset();
  }
  Instant show(const Scene& scene, Moment moment) override {
    if (!at_first_flip) at_first_flip = allocations;
    const Instant flip = EquippedStation::show(scene, moment);
    at_last_flip = allocations;
    return flip;
  }
  /// Does the next of `acts` after each frame of the second epoch, uncounted.
  void report(const Frame& frame) override {
    if (frame.epoch != 1 || frame.within.value >= std::ssize(acts)) return;
    const std::size_t before = allocations;
    acts[frame.within.value]();
    allocations = before;
  }

  std::vector<std::function<void()>> acts;
  std::optional<std::size_t> at_first_flip;
  std::size_t at_last_flip = 0;
};

TEST_F(OnScreen, TheFrameLoopAllocatesNothing) {
  Counting station(rig);
  TrialLoop loop(station, TrialLoop::Focus::ignored);
  const Process typist({"xdotool", "key", "--repeat", "10000", "--repeat-delay", "100", "5", "Up"},
                       {{"DISPLAY", screen.display()}});
  // The very first trial has feedback in words, and the next has four patches and a staircase.
  for (const auto& [name, block] :
       {std::pair{"gabor-attention", 1}, {"gabor-attention", 4}, {"dots-demo", 1}}) {
    const Protocol protocol = parse_protocol(find_protocol(name), rig);
    Schedule schedule(protocol, {}, {});
    const std::size_t before = allocations;
    const Outcome outcome = loop.present(schedule.plan({.block = block}, rig.refresh, {}));
    EXPECT_TRUE(outcome.response);
    EXPECT_EQ(station.at_first_flip > before, counts_allocations);
    EXPECT_EQ(station.at_last_flip, station.at_first_flip);
  }
}

TEST_F(OnScreen, TheFrameLoopAllocatesNothingForGazeOrMarkers) {
  SKIP_WITHOUT_LIBLSL();
  ISOLATE_NETWORK_OR_SKIP();
  const FakeGazepoint tracker(1000);
  const SerialDevice box(0);
  rig.equipment = {.gaze = GazepointGaze{.port = tracker.port()},
                   .lsl_markers = "limen",
                   .serial_markers = {{box.port(), 9600, {{"cue", 1}}}},
                   .liblsl = liblsl_path()};
  Counting station(rig);
  Trial trial =
      Schedule(parse_protocol(find_protocol("demo"), rig), {}, {}).plan({}, rig.refresh, {});
  trial.epochs.resize(4);
  FixationMonitor monitor(trial, FixationRule{}, {});
  EXPECT_GT(TrialLoop(station, TrialLoop::Focus::ignored).present(trial, &monitor).gaze.size(),
            100);
  EXPECT_EQ(station.at_last_flip, station.at_first_flip);
}

class WithAMouse : public OnScreen {
 protected:
  std::function<void()> xdotool(Words command) {
    command.insert(command.begin(), "xdotool");
    return [this, command] { screen.client(command); };
  }

  static Trial trial_with(std::vector<Answer> answers) {
    answers.push_back({.by = Answer::By::silence});
    const Scene scene{
        {30}, {Patch{{}, {1}, {1}}}, {}, {{0, "luminance", Course::Follows::dial, {1, 2, 3}}}};
    return {.block_name = "test",
            .epochs = {{"fixation", Frames{2}, {{30}}},
                       {.name = "response", .scene = scene, .limit = Frames{2000}}},
            .answers = std::move(answers),
            .refresh = {100}};
  }

  static Outcome present(Counting& station, const Trial& trial) {
    Outcome outcome = TrialLoop(station, TrialLoop::Focus::ignored).present(trial);
    EXPECT_EQ(station.at_last_flip, station.at_first_flip);
    return outcome;
  }
};

TEST_F(WithAMouse, AClickKeepsItsPlaceAndTimeAndEachTrialStartsInTheMiddle) {
  // 32 pixels a centimetre, from the reference rig's distance.
  const auto degrees = [&](double pixels) {
    return std::atan(pixels / 32 / rig.geometry.distance.value) * 180 / std::numbers::pi;
  };
  const Trial trial =
      trial_with({{.by = Answer::By::click, .target = {{{{0}, {degrees(200)}}, {1}}}}});
  for (const auto mode : {limen::Window::Mode::exact, limen::Window::Mode::preview}) {
    Counting station(rig, mode);
    Instant before;
    Instant sent;
    station.acts = {xdotool({"mousemove", "100", "100", "click", "1"}),
                    xdotool({"mousemove", "640", "270", "click", "3"}), [&] {
                      before = Clock::now();
                      xdotool({"mousedown", "1"})();
                      sent = Clock::now();
                      std::this_thread::sleep_for(100ms);
                    }};
    const Outcome first = present(station, trial);
    EXPECT_NEAR(first.response.value().click.value().y.value, degrees(210), 1e-9);
    const Instant clicked = after(first.flips[2], first.response.value().time.value());
    EXPECT_TRUE(clicked > before - 1ms && clicked < sent + 1ms);
    // The button is still down.
    station.acts = {xdotool({"mousemove_relative", "--", "0", "-200"}), xdotool({"mouseup", "1"}),
                    xdotool({"mousemove_relative", "--", "0", "5", "click", "1"})};
    EXPECT_NEAR(present(station, trial).response.value().click.value().y.value, degrees(195), 1e-9);
    EXPECT_FALSE(station.fault());
  }
}

TEST_F(WithAMouse, ADialGoesRoundPastTheScreensEdgeAndStepsByWheelAndKey) {
  Trial trial = trial_with(std::vector<Answer>(320, {.by = Answer::By::dial}));
  trial.dial = {10, true};
  Counting station(rig);
  // Two pixels a position.
  station.acts.assign(5, xdotool({"mousemove_relative", "300", "7"}));
  station.acts.push_back(
      xdotool({"click", "4", "click", "4", "click", "5", "key", "Up", "Right", "Return"}));
  EXPECT_EQ(present(station, trial).response.value().answer, (10 + 750 + 1 + 2) % 320);
}

TEST_F(WithAMouse, AButtonHeldElsewhereIsAFaultAndSoIsTheMouseAsAnEye) {
  const Trial trial = trial_with({{.by = Answer::By::click}});
  {
    Counting station(rig);
    xdotool({"mousedown", "1"})();
    station.acts = {xdotool({"mouseup", "1"}), [] {}, xdotool({"click", "1"})};
    EXPECT_GE(present(station, trial).flips.size(), 6);
    EXPECT_THAT(station.fault(), testing::Optional(testing::HasSubstr("could not take the mouse")));
  }
  rig.equipment.gaze = MouseGaze{};
  EXPECT_THAT(refusal([&] { Counting(rig).prepare(trial); }),
              testing::HasSubstr("cannot be the eye"));
}

TEST(Tones, HaveTheirFrequencyAmplitudeLengthRampsAndEar) {
  const std::vector<float> samples = samples_of({{{1000}, 100ms, 0.4, 10.5ms, false, true}});
  ASSERT_EQ(samples.size(), 2 * 4800);
  const auto right = [&](int sample) { return samples[2 * sample + 1]; };
  int rises = 0;
  for (int sample = 0; sample + 1 < 4800; ++sample) {
    ASSERT_EQ(samples[2UL * sample], 0);
    rises += right(sample) < 0.001F * right(sample + 1) && right(sample + 1) > 1e-9F ? 1 : 0;
  }
  EXPECT_EQ(rises, 100);
  // A cycle is 48 samples, with its peak at the 12th. Halfway up a ramp is 252 from its end.
  EXPECT_NEAR(right(2412), 0.4, 1e-6);
  EXPECT_NEAR(right(252), 0.2, 1e-6);
  EXPECT_NEAR(right(4800 - 252), -0.2, 1e-6);
  // 0.4 sin²(π/2 · 108/504)
  EXPECT_NEAR(right(108), 0.043634, 1e-6);
}

TEST(Tones, AddOutlastTheirTrialAndStopWhenSilenced) {
  const Scene beep{.tones = {{{12'000}, 1s, 0.25}}};
  const Trial trial{.epochs = {{"a", Frames{1}, beep}, {"b", Frames{1}, beep, beep}}};
  Mixer mixer;
  const auto peak = [&] {
    std::array<float, 8> cycle{};
    mixer.mix(cycle);
    return cycle[2];
  };
  mixer.load(Mixer::voices_of(trial));
  EXPECT_EQ(peak(), 0);
  mixer.start(trial.epochs[0].scene);
  EXPECT_EQ(peak(), 0.25);
  mixer.start(trial.epochs[1].scene_after_error.value());
  EXPECT_EQ(peak(), 0.5);
  mixer.start(trial.epochs[1].scene);
  mixer.load(Mixer::voices_of(trial));
  EXPECT_EQ(peak(), 0.5);
  mixer.silence();
  EXPECT_EQ(peak(), 0);
}

TEST_F(OnScreen, AToneReachesTheSoundDriverWholeAndOnceWithoutAllocating) {
  const Folder folder;
  setenv("SDL_AUDIODRIVER", "dummy", 1);
  EXPECT_THROW(Speaker(), DeviceError);
  const Scene beep{.background = {30}, .tones = {{{12'000}, 50ms, 0.25, {}, true, false}}};
  const Trial trial{.epochs = {{"beep", Frames{3}, beep}}, .refresh = {100}};
  EXPECT_THROW(Counting(rig, limen::Window::Mode::exact).prepare(trial), std::logic_error);

  setenv("SDL_AUDIODRIVER", "disk", 1);
  setenv("SDL_DISKAUDIOFILE", (folder / "sound").c_str(), 1);
  {
    auto owned = std::make_unique<Speaker>();
    const Speaker& speaker = *owned;
    Counting station(rig, limen::Window::Mode::preview, std::move(owned));
    EXPECT_EQ(station.description().sound, "disk, 48000 Hz, buffer of 512 samples");
    TrialLoop(station, TrialLoop::Focus::ignored).present(trial);
    EXPECT_EQ(station.at_last_flip, station.at_first_flip);
    speaker.drain();
    EXPECT_FALSE(station.fault());
  }
  const std::string bytes = contents(folder / "sound");
  std::vector<std::array<float, 2>> samples(bytes.size() / 8);
  std::memcpy(samples.data(), bytes.data(), 8 * samples.size());
  EXPECT_EQ(std::ranges::count(samples, std::array{0.25F, 0.0F}), 600);
}

/// The next event for a key, with the time that passed before it was polled.
InputEvent next_key(limen::Window& window) {
  std::optional<InputEvent> event;
  wait_until([&] {
    event = window.poll();
    return event && event->key != Key{};
  });
  return event.value();
}

TEST_F(OnScreen, AKeyKeepsTheTimeOfItsEventHoweverLateItIsPolled) {
  limen::Window window(rig, limen::Window::Mode::preview);
  const Instant before = Clock::now();
  screen.client({"xdotool", "key", "a"});
  const Instant sent = Clock::now();
  std::this_thread::sleep_for(300ms);
  const InputEvent press = next_key(window);
  EXPECT_TRUE(press.stamped_at_source);
  EXPECT_GT(press.time, before - 1ms);
  EXPECT_LT(press.time, sent + 1ms);
}

TEST_F(OnScreen, AKeyGoesByItsPositionInEveryLayout) {
  for (const auto& [layout, printed] : {std::pair{"us", 'z'}, {"de", 'y'}, {"fr", 'w'}}) {
    // The first synthetic key makes the server switch keyboards, which would undo the layout.
    screen.client({"xdotool", "key", "shift"});
    screen.client({"setxkbmap", layout});
    limen::Window window(rig, limen::Window::Mode::preview);
    // X's code for the key to the right of the left Shift.
    screen.client({"xdotool", "key", "52"});
    const InputEvent press = next_key(window);
    EXPECT_EQ(name_of(press.key), "z") << layout;
    EXPECT_EQ(press.symbol, printed);
  }
}

TEST_F(OnScreen, EvdevAndTheXServerNameEachKeyAlike) {
  limen::Window window(rig, limen::Window::Mode::preview);
  int keys = 0;
  for (int code = 2; code < 256; ++code) {
    if (!key_from_evdev(code)) continue;
    screen.client({"xdotool", "key", std::to_string(code + 8)});
    EXPECT_EQ(name_of(next_key(window).key), name_of(*key_from_evdev(code))) << code;
    while (next_key(window).kind != InputEvent::Kind::key_up) {
    }
    ++keys;
  }
  EXPECT_EQ(keys, 94);
}

TEST_F(OnScreen, ARampThatIsNotTheCalibrationsIsAFaultAndSoIsAnyChangeWithoutOne) {
  const XClient night_light(screen.display());
  for (const bool calibrated : {true, false}) {
    rig.calibration = calibrated ? std::optional(Calibration{}) : std::nullopt;
    night_light.dim_blue(0.98);
    WindowStation station(rig, limen::Window::Mode::exact, "");
    EXPECT_EQ(station.fault().has_value(), calibrated);
    night_light.dim_blue(1);
    EXPECT_EQ(station.fault().has_value(), !calibrated);
  }
}

TEST_F(OnScreen, AWindowOverTheStimulusIsAFaultButNotOneBehindOrBeside) {
  const XClient other(screen.display());
  other.show_window(100, 100);
  WindowStation station(rig, limen::Window::Mode::exact, "");
  other.show_window(1280, 100);
  EXPECT_FALSE(station.fault());
  other.show_window(1200, 100);
  EXPECT_THAT(station.fault(), testing::Optional(testing::HasSubstr("another window covers")));
}

TEST_F(OnScreen, ACompositorIsAFaultUnlessItStandsAside) {
  const XClient compositor(screen.display());
  WindowStation station(rig, limen::Window::Mode::exact, "");
  compositor.become_compositor(false);
  EXPECT_FALSE(station.fault());
  compositor.become_compositor(true);
  EXPECT_THAT(station.fault(), testing::Optional(testing::HasSubstr("compositor")));
}

TEST_F(OnScreen, ADeadKeyAndTheKeyAfterItKeepTheirTimes) {
  setenv("LC_ALL", "C.UTF-8", 1);
  screen.client({"xdotool", "key", "shift"});
  screen.client({"setxkbmap", "de"});
  limen::Window window(rig, limen::Window::Mode::preview);
  screen.client({"xdotool", "key", "21", "18"});
  for (const char* name : {"equals", "equals", "9", "9"}) {
    const InputEvent event = next_key(window);
    EXPECT_EQ(name_of(event.key), name);
    EXPECT_TRUE(event.stamped_at_source);
  }
}

TEST_F(OnScreen, ResizingEndsARealRunButOnlyRescalesAPreview) {
  for (const auto mode : {limen::Window::Mode::exact, limen::Window::Mode::preview}) {
    limen::Window window(rig, mode);
    screen.client({"xdotool", "search", "--name", "^limen$", "windowsize", "640", "960"});
    bool reported = false;
    wait_until([&] {
      const std::optional<InputEvent> event = window.poll();
      reported = reported || (event && event->kind == InputEvent::Kind::display_changed);
      return window.geometry().columns == 640;
    });
    EXPECT_EQ(reported, mode == limen::Window::Mode::exact);
    EXPECT_EQ(window.geometry().height.value, 60);
  }
}

TEST_F(OnScreen, AHeldKeyRepeatsWithoutGoingDownAgain) {
  limen::Window window(rig, limen::Window::Mode::preview);
  screen.client({"xdotool", "keydown", "a"});
  EXPECT_EQ(next_key(window).kind, InputEvent::Kind::key_down);
  for (int repeat = 0; repeat < 3; ++repeat)
    EXPECT_EQ(next_key(window).kind, InputEvent::Kind::key_repeat);
}

TEST_F(OnScreen, TheSystemsGammaTableSurvivesTenWindows) {
  const std::unique_ptr<Display, int (*)(Display*)> display(XOpenDisplay(nullptr), XCloseDisplay);
  XRRScreenResources* resources =
      XRRGetScreenResources(display.get(), XDefaultRootWindow(display.get()));
  const RRCrtc crtc = resources->crtcs[0];
  XRRFreeScreenResources(resources);
  XRRCrtcGamma* table = XRRGetCrtcGamma(display.get(), crtc);
  ASSERT_GT(table->size, 0);
  for (int entry = 0; entry < table->size; ++entry)
    table->red[entry] = static_cast<std::uint16_t>(201 * entry + 7);
  XRRSetCrtcGamma(display.get(), crtc, table);
  XRRFreeGamma(table);
  XSync(display.get(), 0);
  for (int run = 0; run < 10; ++run)
    WindowStation(rig, limen::Window::Mode::exact, "").show({{60}}, {});
  table = XRRGetCrtcGamma(display.get(), crtc);
  for (int entry = 0; entry < table->size; ++entry) EXPECT_EQ(table->red[entry], 201 * entry + 7);
  XRRFreeGamma(table);
}

TEST_F(OnScreen, AShrunkenPreviewKeepsTheScreensProportions) {
  rig.geometry.columns = 2560;
  rig.geometry.rows = 1920;
  const Geometry drawn = limen::Window(rig, limen::Window::Mode::preview).geometry();
  EXPECT_LE(drawn.rows, 960);
  EXPECT_NEAR(drawn.columns, drawn.rows * 4.0 / 3, 1);
  EXPECT_THROW(limen::Window(rig, limen::Window::Mode::exact), std::runtime_error);
}

}  // namespace
}  // namespace limen::test
