#include "app/session/trial_loop.h"

#include <algorithm>

#include "app/session/timing.h"

namespace limen {
namespace {

constexpr Seconds longest_wait = std::chrono::minutes{10};
constexpr Seconds longest_tracked_wait{30};
constexpr Hertz fastest_tracker{2000};
constexpr std::size_t most_key_events = 2000;
// The resolution of key times: the order of presses this close is unknown.
constexpr std::chrono::milliseconds together{1};

int most_frames(const Epoch& epoch, Hertz refresh) {
  return epoch.frames ? epoch.frames->value
                      : static_cast<int>(longest_wait.count() * refresh.value);
}

}  // namespace

Outcome TrialLoop::present(const Trial& trial, GazeWatch* watch) {
  watch_ = watch;
  make_room(trial);
  station_.prepare(trial);
  for (std::size_t index = 0; index < trial.epochs.size(); ++index) {
    if (outcome_.interruption || outcome_.status == Status::ambiguous || verdict_) break;
    show_epoch(trial, index);
  }
  const Moment end = trial.moment(trial.epochs.size(), {0});
  outcome_.flips.push_back(station_.show(trial.afterwards, end));
  announce(trial, "end");
  take_gaze(outcome_.flips.back());
  // The second of two keys pressed together may have missed the poll that found the first.
  take_events(trial);
  while (outcome_.response && !verdict_ && watch_ != nullptr && watch_->undecided())
    take_gaze(station_.show(trial.afterwards, end));
  if (!outcome_.response && outcome_.interruption == Interruption::focus_lost)
    outcome_.status = Status::lost_focus;
  if (outcome_.interruption == Interruption::device_lost) outcome_.status = Status::rig_fault;
  outcome_.status = verdict_.value_or(outcome_.status);
  judge_timing(trial, outcome_);
  return outcome_;
}

void TrialLoop::make_room(const Trial& trial) {
  outcome_ = {.flips = std::move(outcome_.flips),
              .onsets = std::move(outcome_.onsets),
              .keys = std::move(outcome_.keys),
              .gaze = std::move(outcome_.gaze)};
  std::size_t flips = 1;
  Seconds tracked = longest_tracked_wait;
  for (const Epoch& epoch : trial.epochs) {
    flips += most_frames(epoch, trial.refresh);
    tracked += seconds_from(epoch.frames.value_or(Frames{}), trial.refresh);
  }
  most_gaze_samples_ =
      has_tracker_ ? static_cast<std::size_t>(tracked.count() * fastest_tracker.value) : 0;
  const auto empty_with_room = [](auto& buffer, std::size_t room) {
    // Resizing touches new pages now, so that no frame waits for one.
    if (buffer.capacity() < room) buffer.resize(room);
    buffer.clear();
  };
  empty_with_room(outcome_.flips, flips);
  empty_with_room(outcome_.onsets, trial.epochs.size());
  empty_with_room(outcome_.keys, most_key_events);
  empty_with_room(outcome_.gaze, most_gaze_samples_);
  verdict_.reset();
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
    if (frame == 0) announce(trial, epoch.name);
    take_gaze(outcome_.flips.back());
    take_events(trial);
    if (outcome_.interruption || verdict_ || (waits && first_press_)) return;
  }
  if (waits) outcome_.interruption = Interruption::unattended;
}

void TrialLoop::announce(const Trial& trial, std::string_view epoch) {
  // Text screens belong to no block.
  if (!trial.block_name.empty()) station_.announce({epoch, trial.place, outcome_.flips.back()});
}

void TrialLoop::take_gaze(Instant flip) {
  if (!has_tracker_) return;
  std::vector<GazeSample>& gaze = outcome_.gaze;
  while (const std::optional<GazeSample> sample = station_.poll_gaze()) {
    // A stamp that does not advance is a stalled tracker's.
    const bool is_new = sample->time > (gaze.empty() ? outcome_.flips.front() : gaze.back().time);
    if (is_new && gaze.size() < most_gaze_samples_) gaze.push_back(*sample);
  }
  if (watch_ != nullptr && !verdict_) verdict_ = watch_->after_frame(outcome_, flip);
}

void TrialLoop::take_events(const Trial& trial) {
  using Kind = InputEvent::Kind;
  // What follows an interruption stays queued, so that a quick second Escape ends the run.
  while (!outcome_.interruption) {
    const std::optional<InputEvent> event = station_.poll();
    if (!event) return;
    if (event->kind == Kind::quit) outcome_.interruption = Interruption::quit;
    if (event->kind == Kind::display_changed) outcome_.interruption = Interruption::display_changed;
    if (event->kind == Kind::pause) outcome_.interruption = Interruption::console;
    if (event->kind == Kind::resume) outcome_.interruption = Interruption::resumed;
    if (event->kind == Kind::device_lost) outcome_.interruption = Interruption::device_lost;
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

}  // namespace limen
