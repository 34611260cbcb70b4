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
  void press(Key key, double milliseconds) { send(InputEvent::Kind::key_down, milliseconds, key); }

  [[nodiscard]] Description description() const override {
    return {reference_rig().geometry, "fake", "fake"};
  }
  void prepare(const Trial& trial) override;
  Instant show(const Scene& scene, Moment moment) override;
  std::optional<InputEvent> poll() override;

  /// The time up to each flip, by its number from 0.
  std::function<double(int)> interval_ms = [](int /*flip*/) { return 10; };
  std::vector<std::pair<Scene, Moment>> shown;

 private:
  Script script_;
  Instant now_, wait_onset_;
  std::deque<InputEvent> events_;
};

inline bool is_page(const Trial& trial) { return trial.block_name.empty(); }
/// All the text of a page.
std::string words_of(const Trial& page);
/// Leaves each page at once, and answers each trial after 400 ms: rightly unless the cue is
/// invalid.
void attentive(FakeStation& station, const Trial& trial);

}  // namespace limen::test
