#pragma once

#include "app/devices/station.h"
#include "app/session/outcome.h"

namespace limen {

/// Shows trials frame by frame, to people and to models alike.
class TrialLoop {
 public:
  enum class Focus { required, ignored };

  TrialLoop(Station& station, Focus focus) : station_(station), focus_(focus) {}

  /// Between the first flip and the last, this allocates nothing and touches no file.
  Outcome present(const Trial& trial);

 private:
  void make_room(const Trial& trial);
  void show_epoch(const Trial& trial, std::size_t index);
  void take_events(const Trial& trial);
  void take_answer(const Trial& trial, const InputEvent& press);
  void judge_timing(const Trial& trial);

  Station& station_;
  Focus focus_;
  /// Kept between trials for the sake of its buffers.
  Outcome outcome_;
  /// The index in `flips` at which answers began to count.
  std::optional<std::size_t> wait_onset_;
  std::optional<InputEvent> first_press_;
};

}  // namespace limen
