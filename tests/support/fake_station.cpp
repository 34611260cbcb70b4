#include "tests/support/fake_station.h"

#include <algorithm>
#include <cmath>

namespace limen::test {

void FakeStation::send(InputEvent::Kind kind, double milliseconds, Key key) {
  send({.kind = kind, .key = key}, milliseconds);
}

void FakeStation::send(InputEvent event, double milliseconds) {
  event.time = after(wait_onset_, Seconds{milliseconds / 1000});
  events_.insert(std::ranges::upper_bound(events_, event.time, {}, &InputEvent::time), event);
}

void FakeStation::prepare(const Trial& trial) {
  int flips = 1;
  for (const Epoch& epoch : trial.epochs) {
    if (!epoch.frames) break;
    flips += epoch.frames->value;
  }
  wait_onset_ = now_ + flips * std::chrono::milliseconds{10};
  first_flip_ = now_ + std::chrono::milliseconds{10};
  look = [](double /*time*/) { return Look{}; };
  if (script_) script_(*this, trial);
}

Instant FakeStation::show(const Scene& scene, Moment moment) {
  now_ = after(now_, Seconds{interval_ms(static_cast<int>(shown.size())) / 1000});
  shown.emplace_back(scene, moment);
  return now_;
}

std::optional<InputEvent> FakeStation::poll() {
  if (events_.empty() || events_.front().time > now_) return std::nullopt;
  const InputEvent event = events_.front();
  events_.pop_front();
  return event;
}

std::optional<GazeSample> FakeStation::poll_gaze() {
  using namespace std::chrono_literals;
  while (sampled_ + 8ms < now_) {
    sampled_ += 1ms;
    const Look seen = look(std::round(1000 * Seconds(sampled_ - first_flip_).count()));
    if (seen.sent) return GazeSample{sampled_, seen.point};
  }
  return std::nullopt;
}

std::string words_of(const Trial& page) {
  std::string words;
  for (const Item& item : page.afterwards.items) {
    if (const auto* text = std::get_if<Text>(&item)) words += text->words + '\n';
  }
  return words;
}

FakeStation::Script but_in_trial(int slot, const FakeStation::Script& mishap) {
  return [=](FakeStation& station, const Trial& trial) {
    const bool now = !is_page(trial) && trial.place.slot == slot && trial.place.attempt == 1;
    now ? mishap(station, trial) : attentive(station, trial);
  };
}

void attentive(FakeStation& station, const Trial& trial) {
  if (trial.answers.empty()) return;
  if (is_page(trial)) return station.press(Key::space, 5);
  const auto cue = trial.values.find("cue");
  const bool rightly = cue == trial.values.end() || text_of(cue->second) != "invalid";
  station.press(std::ranges::find(trial.answers, rightly, &Answer::correct)->key, 400);
}

}  // namespace limen::test
