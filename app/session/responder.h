#pragma once

#include <optional>

#include "app/session/outcome.h"

namespace limen {

std::optional<std::size_t> answer_to_key(const Trial& trial, Key key);
/// A target is a circle on the glass, as a disc of its size is drawn.
std::optional<std::size_t> answer_to_click(const Trial& trial, Point click);

/// Makes an answer of one trial's keys, clicks and motions. It never allocates.
class Responder {
 public:
  explicit Responder(const Trial& trial);

  /// Only what happens between these two counts.
  void open(Instant onset) { opens_ = onset; }
  void close(Instant limit) { closes_ = limit; }
  /// Takes silence for the answer, unless one from before the limit is yet to be read.
  void give_up();
  void take(const InputEvent& event);

  /// Whether anything has been pressed that ends the wait.
  [[nodiscard]] bool pressed() const { return first_press_.has_value(); }
  [[nodiscard]] bool ambiguous() const { return ambiguous_; }
  [[nodiscard]] const std::optional<Response>& response() const { return response_; }
  /// For the next frame.
  [[nodiscard]] Controls controls(std::size_t epoch) const;

 private:
  [[nodiscard]] std::size_t dial() const;
  [[nodiscard]] std::optional<std::size_t> answer_to(const InputEvent& event) const;
  void answer(std::size_t index, const InputEvent& press);
  void turn_dial(const InputEvent& event);

  const Trial& trial_;
  std::size_t wait_;
  /// The first epoch with a pointer, if any has.
  std::optional<std::size_t> points_from_;
  double dial_positions_;
  Instant opens_ = Instant::max(), closes_ = Instant::max();
  /// In positions, with the fraction that slow motion builds up.
  double turn_;
  /// The arrow that last went down since answers opened, which alone may repeat.
  Key arrow_{};
  Point pointer_;
  std::optional<Instant> first_press_;
  std::optional<Response> response_;
  bool ambiguous_ = false;
};

}  // namespace limen
