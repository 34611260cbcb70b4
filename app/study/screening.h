#pragma once

#include <optional>
#include <string>
#include <vector>

#include "app/report/chart.h"
#include "app/store/records.h"
#include "app/study/experimenter.h"
#include "paradigms/schedule.h"

namespace limen {

/// What the staircases say of an observer, over the levels that the rig can show.
class ScreeningReport {
 public:
  ScreeningReport(const Protocol& protocol, Schedule& schedule);

  /// None for an observer who is not eligible.
  [[nodiscard]] std::optional<double> proposal() const;
  [[nodiscard]] Decision decision(Decision::By by, std::optional<double> level) const;
  [[nodiscard]] std::string verdict() const;
  /// The curves, drawn in characters, and the proposal.
  [[nodiscard]] std::string text() const;
  [[nodiscard]] Plate plate() const;

 private:
  struct Curve {
    std::string condition;
    std::vector<CurvePoint> points;
  };

  [[nodiscard]] std::string plot() const;
  /// At the proposal or, with none, at the highest level.
  [[nodiscard]] std::string accuracies() const;

  std::string_view level_name_;
  /// Their levels are contrasts, say, not the staircase's logs of them.
  std::vector<Curve> curves_;
  Screening screening_;
};

/// Has the experimenter confirm or override the proposal.
Decision ask_for_decision(const ScreeningReport& report, const Protocol& protocol,
                          Experimenter& experimenter);

}  // namespace limen
