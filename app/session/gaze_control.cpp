#include "app/session/gaze_control.h"

#include <fmt/core.h>

#include <cmath>

namespace limen {
namespace {

constexpr Seconds longest_wait{5};
constexpr Seconds drift_sample{0.4};
constexpr Seconds message_time{1.3};
constexpr int most_failed_checks = 3;

}  // namespace

bool GazeControl::undisturbed(const Outcome& outcome) {
  if (outcome.interruption) {
    pauses_.pause(*outcome.interruption);
    return false;
  }
  if (outcome.status != Status::tracker_lost && !outcome.gaze.empty()) return true;
  explain(Status::tracker_lost, {});
  return false;
}

bool GazeControl::check_drift(const Scene& cross) {
  pauses_.show(screens_.drift_check(cross));
  const Outcome outcome = screens_.hold(cross, drift_sample);
  if (!undisturbed(outcome)) return false;
  const std::optional<Point> seen = median_gaze(outcome.gaze);
  const double error = seen ? std::hypot(seen->x.value, seen->y.value) : 0;
  const bool passed = seen && error <= rule_->drift.value;
  const std::string finding =
      seen ? fmt::format("gaze is {:.2f} deg from the cross", error) : "the eye is not seen";
  pauses_.log(passed ? "drift check" : "drift check failed", finding);
  failed_checks_ = passed ? 0 : failed_checks_ + 1;
  if (passed) {
    drift_ = *seen;
    checked_at_ = pauses_.breaks();
  } else if (failed_checks_ % most_failed_checks == 0) {
    pauses_.call_experimenter(finding + ". Calibrate the eye tracker again.");
  } else {
    explain(Status::broke_fixation, cross);
  }
  return passed;
}

bool GazeControl::await(const Scene& cross) {
  if (rule_ && checked_at_ != pauses_.breaks() && !check_drift(cross)) return false;
  FixationWait wait(rule_, drift_);
  const Outcome outcome = screens_.hold(cross, longest_wait, &wait);
  if (undisturbed(outcome) && outcome.status == Status::answered) return true;
  checked_at_.reset();
  return false;
}

Outcome GazeControl::present(const Trial& trial, TrialLoop& loop) const {
  FixationMonitor monitor(trial, rule_, drift_);
  Outcome outcome = loop.present(trial, &monitor);
  outcome.drift = drift_;
  return outcome;
}

void GazeControl::explain(Status status, const Scene& cross) {
  if (status == Status::tracker_lost) {
    pauses_.call_experimenter(
        "the eye tracker has stalled or dropped out. Check its program and its cable.");
  } else if (status == Status::broke_fixation) {
    if (const auto interruption =
            screens_.hold(screens_.broke_fixation(cross), message_time).interruption)
      pauses_.pause(*interruption);
  }
}

}  // namespace limen
