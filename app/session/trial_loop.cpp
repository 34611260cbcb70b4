#include "app/session/trial_loop.h"

#include <algorithm>
#include <cmath>

namespace limen {
namespace {

constexpr Seconds longest_wait = std::chrono::minutes{10};
constexpr std::size_t most_key_events = 2000;
// The resolution of key times: the order of presses this close is unknown.
constexpr std::chrono::milliseconds together{1};

int most_frames(const Epoch& epoch, Hertz refresh) {
  return epoch.frames ? epoch.frames->value
                      : static_cast<int>(longest_wait.count() * refresh.value);
}

}  // namespace

Outcome TrialLoop::present(const Trial& trial) {
  make_room(trial);
  station_.prepare(trial);
  for (std::size_t index = 0; index < trial.epochs.size(); ++index) {
    if (outcome_.interruption || outcome_.status == Status::ambiguous) break;
    show_epoch(trial, index);
  }
  outcome_.flips.push_back(station_.show(trial.afterwards, trial.moment(trial.epochs.size(), {0})));
  // The second of two keys pressed together may have missed the poll that found the first.
  take_events(trial);
  judge_timing(trial);
  return outcome_;
}

void TrialLoop::make_room(const Trial& trial) {
  outcome_ = {.flips = std::move(outcome_.flips),
              .onsets = std::move(outcome_.onsets),
              .keys = std::move(outcome_.keys)};
  std::size_t flips = 1;
  for (const Epoch& epoch : trial.epochs) flips += most_frames(epoch, trial.refresh);
  const auto empty_with_room = [](auto& buffer, std::size_t room) {
    // Resizing touches new pages now, so that no frame waits for one.
    if (buffer.capacity() < room) buffer.resize(room);
    buffer.clear();
  };
  empty_with_room(outcome_.flips, flips);
  empty_with_room(outcome_.onsets, trial.epochs.size());
  empty_with_room(outcome_.keys, most_key_events);
  wait_onset_.reset();
  first_press_.reset();
}

void TrialLoop::show_epoch(const Trial& trial, std::size_t index) {
  const Epoch& epoch = trial.epochs[index];
  const bool waits = !epoch.frames;
  const Scene& scene = epoch.scene_for(outcome_.response && !outcome_.response->correct);
  outcome_.onsets.push_back(outcome_.flips.size());
  if (waits) wait_onset_ = outcome_.flips.size();
  for (int frame = 0; frame < most_frames(epoch, trial.refresh); ++frame) {
    outcome_.flips.push_back(station_.show(scene, trial.moment(index, {frame})));
    take_events(trial);
    if (outcome_.interruption || (waits && first_press_)) return;
  }
  if (waits) outcome_.interruption = Interruption::unattended;
}

void TrialLoop::take_events(const Trial& trial) {
  using Kind = InputEvent::Kind;
  // What follows an interruption stays queued, so that a quick second Escape ends the run.
  while (!outcome_.interruption) {
    const std::optional<InputEvent> event = station_.poll();
    if (!event) return;
    if (event->kind == Kind::quit) outcome_.interruption = Interruption::quit;
    if (event->kind == Kind::display_changed) outcome_.interruption = Interruption::display_changed;
    if (event->kind == Kind::focus_lost && focus_ == Focus::required) {
      outcome_.interruption = Interruption::focus_lost;
    }
    if (event->kind != Kind::key_down && event->kind != Kind::key_up) continue;
    outcome_.keys.push_back(*event);
    if (outcome_.keys.size() == most_key_events) outcome_.interruption = Interruption::unattended;
    if (event->kind == Kind::key_up) continue;
    if (event->key == Key::escape) outcome_.interruption = Interruption::escape;
    take_answer(trial, *event);
  }
}

void TrialLoop::take_answer(const Trial& trial, const InputEvent& press) {
  const auto answer = std::ranges::find(trial.answers, press.key, &Answer::key);
  if (answer == trial.answers.end() || !wait_onset_) return;
  const Seconds time = press.time - outcome_.flips[*wait_onset_];
  if (time.count() < 0) return;
  if (!first_press_) {
    first_press_ = press;
    outcome_.status = Status::answered;
    outcome_.response = {static_cast<std::size_t>(answer - trial.answers.begin()), answer->correct,
                         time};
  } else if (press.key != first_press_->key && press.time - first_press_->time <= together) {
    outcome_.status = Status::ambiguous;
    outcome_.response.reset();
  }
}

void TrialLoop::judge_timing(const Trial& trial) {
  const std::vector<Instant>& flips = outcome_.flips;
  for (std::size_t flip = 1; flip < flips.size(); ++flip) {
    const auto refreshes = static_cast<int>(
        std::lround(Seconds(flips[flip] - flips[flip - 1]).count() * trial.refresh.value));
    outcome_.dropped.value += std::max(0, refreshes - 1);
    // The interval before this flip is how long the previous frame lasted.
    const auto epoch =
        std::ranges::lower_bound(outcome_.onsets, flip) - outcome_.onsets.begin() - 1;
    if (refreshes != 1 && trial.epochs[epoch].critical) outcome_.on_time = false;
  }
}

}  // namespace limen
