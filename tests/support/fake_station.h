#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "app/devices/station.h"
#include "paradigms/rig.h"

namespace limen::test {

/// A display in virtual time, with someone at it who does as a test says.
class FakeStation : public Station {
 public:
  /// Called before each trial or page, to queue what the observer will do.
  using Script = std::function<void(FakeStation&, const Trial&)>;

  explicit FakeStation(Script script = {}) : script_(std::move(script)) {}

  /// Times count from the flip that begins the trial's wait for a key.
  void send(InputEvent::Kind kind, double milliseconds, Key key = {});
  void send(InputEvent event, double milliseconds);
  void press(Key key, double milliseconds) { send(InputEvent::Kind::key_down, milliseconds, key); }

  [[nodiscard]] Description description() const override {
    return {.geometry = reference_rig().geometry,
            .flip_method = "fake",
            .driver = "fake",
            .tracker = tracked ? std::optional("fake") : std::nullopt};
  }
  void prepare(const Trial& trial) override;
  Instant show(const Scene& scene, Moment moment) override;
  std::optional<InputEvent> poll() override;
  std::optional<GazeSample> poll_gaze() override;
  void announce(const Marker& marker) override { markers.emplace_back(marker.epoch, marker.time); }
  std::optional<std::string> fault() override { return trouble; }

  void silence() override { ++silences; }

  struct Look {
    std::optional<Point> point = Point{};
    bool sent = true;
  };
  /// Whether it has a tracker, which samples each millisecond and is 8 ms behind.
  bool tracked = false;
  /// By the milliseconds since a trial's or page's first flip. Each starts on the cross.
  std::function<Look(double)> look;
  std::optional<std::string> trouble;
  int silences = 0;
  std::vector<std::pair<std::string, Instant>> markers;

  /// The time up to each flip, by its number from 0.
  std::function<double(int)> interval_ms = [](int /*flip*/) { return 10; };
  std::vector<std::pair<Scene, Moment>> shown;

 private:
  Script script_;
  Instant now_, first_flip_, wait_onset_, sampled_;
  std::deque<InputEvent> events_;
};

inline bool is_page(const Trial& trial) { return trial.block_name.empty(); }
/// All the text of a page.
std::string words_of(const Trial& page);
/// Leaves each page at once, and answers each trial after 400 ms: rightly unless the cue is
/// invalid.
void attentive(FakeStation& station, const Trial& trial);
/// An attentive observer, but for what `mishap` does on the first attempt at one trial.
FakeStation::Script but_in_trial(int slot, const FakeStation::Script& mishap);

}  // namespace limen::test
