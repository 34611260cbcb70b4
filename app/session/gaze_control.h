#pragma once

#include "app/session/fixation.h"
#include "app/session/pauses.h"

namespace limen {

/// What a run with an eye tracker does around each trial.
class GazeControl {
 public:
  GazeControl(std::optional<FixationRule> rule, Screens& screens, Pauses& pauses)
      : rule_(rule), screens_(screens), pauses_(pauses) {}

  /// Shows the trial's first scene until it may start, after a drift check if one is due. Gives
  /// false if that took a pause or a check failed, and should then be called again.
  bool await(const Scene& cross);
  Outcome present(const Trial& trial, TrialLoop& loop) const;
  /// Tells the observer or the experimenter why a trial was given up, if gaze was the cause.
  void explain(Status status, const Scene& cross);

 private:
  bool check_drift(const Scene& cross);
  /// Whether a screen ran its course. Otherwise the run has been paused.
  bool undisturbed(const Outcome& outcome);

  std::optional<FixationRule> rule_;
  Screens& screens_;
  Pauses& pauses_;
  Point drift_;
  /// `Pauses::breaks` at the last check that passed.
  std::optional<int> checked_at_;
  int failed_checks_ = 0;
};

}  // namespace limen
