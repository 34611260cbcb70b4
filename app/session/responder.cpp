#include "app/session/responder.h"

#include <algorithm>
#include <cmath>

namespace limen {
namespace {

using By = Answer::By;
using Kind = InputEvent::Kind;

// The resolution of key times: the order of presses this close is unknown.
constexpr std::chrono::milliseconds together{1};
/// The share of the screen's width that takes a dial through all its positions.
constexpr double dial_travel = 0.5;
constexpr Key enter{40}, right{79}, left{80}, down{81}, up{82}, keypad_enter{88};

template <class Gives>
std::optional<std::size_t> first_answer(const Trial& trial, By by, Gives gives) {
  const auto found = std::ranges::find_if(
      trial.answers, [&](const Answer& answer) { return answer.by == by && gives(answer); });
  if (found == trial.answers.end()) return std::nullopt;
  return found - trial.answers.begin();
}

int step_of(Key key) {
  if (key == right || key == up) return 1;
  return key == left || key == down ? -1 : 0;
}

}  // namespace

std::optional<std::size_t> answer_to_key(const Trial& trial, Key key) {
  return first_answer(trial, By::key, [&](const Answer& answer) { return answer.key == key; });
}

std::optional<std::size_t> answer_to_click(const Trial& trial, Point click) {
  const Offset at = offset_from(click);
  return first_answer(trial, By::click, [&](const Answer& answer) {
    if (!answer.target) return true;
    const Offset centre = offset_from(answer.target->centre);
    return std::hypot((at.x - centre.x).value, (at.y - centre.y).value) <=
           answer.target->radius.value;
  });
}

Responder::Responder(const Trial& trial)
    : trial_(trial),
      wait_(wait_of(trial)),
      dial_positions_(
          static_cast<double>(std::ranges::count(trial.answers, By::dial, &Answer::by))),
      turn_(static_cast<double>(Controls::at_start(trial).dial)) {
  if (trial.dial || !uses_mouse(trial)) return;
  // Before the wait, the pointer covers part of the stimulus only if it must be aimed.
  const bool aimed = first_answer(trial, By::click, [](const Answer& answer) {
                       return answer.target.has_value();
                     }).has_value();
  points_from_ = aimed ? opening_of(trial) : wait_;
}

std::size_t Responder::dial() const {
  if (!trial_.dial) return 0;
  const double nearest = std::floor(turn_ + 0.5);
  return static_cast<std::size_t>(nearest -
                                  dial_positions_ * std::floor(nearest / dial_positions_));
}

Controls Responder::controls(std::size_t epoch) const {
  const bool points = points_from_ && epoch >= *points_from_ && epoch <= wait_ &&
                      epoch < trial_.epochs.size() && !pressed();
  return {.dial = dial(),
          .pointer = points ? std::optional(pointer_) : std::nullopt,
          .after_error = epoch > wait_ && response_ && !response_->correct};
}

void Responder::give_up() {
  if (const auto silence = first_answer(trial_, By::silence, [](const Answer&) { return true; }))
    response_ = {*silence, trial_.answers[*silence].correct};
}

void Responder::take(const InputEvent& event) {
  // The station has just centred the pointer, so any place from here on is true, however early.
  if (event.kind == Kind::mouse_moved && opens_ != Instant::max()) pointer_ = event.pointer;
  if (event.time < opens_ || event.time >= closes_) return;
  if (const std::optional<std::size_t> index = answer_to(event)) {
    answer(*index, event);
  } else if (trial_.dial && !pressed()) {
    turn_dial(event);
  }
}

std::optional<std::size_t> Responder::answer_to(const InputEvent& event) const {
  if (event.kind == Kind::button_down)
    return trial_.dial ? dial() : answer_to_click(trial_, event.pointer);
  if (event.kind != Kind::key_down) return std::nullopt;
  if (const std::optional<std::size_t> index = answer_to_key(trial_, event.key)) return index;
  const bool confirms = event.key == Key::space || event.key == enter || event.key == keypad_enter;
  return trial_.dial && confirms ? std::optional(dial()) : std::nullopt;
}

void Responder::answer(std::size_t index, const InputEvent& press) {
  const Answer& given = trial_.answers[index];
  if (!first_press_) {
    first_press_ = press.time;
    response_ = {index, given.correct, press.time - opens_,
                 given.by == By::click ? std::optional(press.pointer) : std::nullopt};
  } else if (response_ && index != response_->answer && press.time - *first_press_ <= together) {
    ambiguous_ = true;
    response_.reset();
  }
}

void Responder::turn_dial(const InputEvent& event) {
  const bool circular = trial_.dial.value().circular;
  if (event.kind == Kind::key_down && step_of(event.key) != 0) arrow_ = event.key;
  const bool typed =
      (event.kind == Kind::key_down || event.kind == Kind::key_repeat) && event.key == arrow_;
  if (const int steps = typed ? step_of(event.key) : event.notches; steps != 0)
    turn_ = std::floor(turn_ + 0.5) + steps;
  turn_ += event.travel / dial_travel * (circular ? dial_positions_ : dial_positions_ - 1);
  if (!circular) turn_ = std::clamp(turn_, 0.0, dial_positions_ - 1);
}

}  // namespace limen
