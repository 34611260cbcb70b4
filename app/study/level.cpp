#include "app/study/level.h"

#include <fmt/core.h>

#include "app/study/screening.h"

namespace limen {

std::optional<double> ObserverLevel::value() const {
  return option_ || !decision_ ? option_ : decision_->level;
}

bool ObserverLevel::needed_next() const {
  const std::optional<int> next = schedule_.next_session();
  return next && protocol_.session(*next).uses<ScreenedLevel>();
}

bool ObserverLevel::in_use() const {
  for (int session = 1; session <= std::ssize(protocol_.sessions); ++session) {
    if (protocol_.session(session).uses<ScreenedLevel>() && schedule_.answered(session) > 0)
      return true;
  }
  return false;
}

bool ObserverLevel::ineligible() const { return needed_next() && decision_ && !value(); }

std::string ObserverLevel::note() const {
  if (!value()) return "";
  std::string level = fmt::format("{} {:.4g}", protocol_.kind->level_name, *value());
  if (decision_ && decision_->level && decision_->level != value()) {
    level += fmt::format(" (it was {:.4g})", *decision_->level);
  }
  if (needed_next()) return ", at " + level;
  if (protocol_.screening) return ". Screened sessions, which this is not, run at " + level;
  return ". Blocks without a staircase run at " + level;
}

bool ObserverLevel::screen_if_due(Writer& writer, Experimenter& experimenter, bool asks) {
  if (!needed_next()) return false;
  decision_ = writer.last_decision();
  // A staircase session that was voided and done again reopens the screening, unless trials have
  // been run at its level: a second level would split the observer's data.
  if (decision_ && decision_->curves && (!decision_->outdated || in_use())) return false;
  const ScreeningReport report(protocol_, schedule_);

  if (option_ || (decision_ && decision_->by == Decision::By::option)) {
    experimenter.tell(fmt::format("{} --{} has overridden this with {:.4g}.", report.verdict(),
                                  protocol_.kind->level_name, value().value()));
    if (!decision_ || decision_->level != value()) return false;
    decision_ = report.decision(Decision::By::option, value());
  } else {
    if (asks)
      experimenter.confirm(
          {"--accept-screening",
           "The screening is due, and shows accuracy. Is the observer away from the screen?"});
    experimenter.show(report.plate(), report.text());
    decision_ = asks ? ask_for_decision(report, protocol_, experimenter)
                     : report.decision(Decision::By::screening, report.proposal());
  }
  writer.add_decision(*decision_);
  if (asks)
    experimenter.tell(
        fmt::format("The decision is stored. --{} changes it.", protocol_.kind->level_name));
  return true;
}

void ObserverLevel::store_option(Writer& writer) {
  if (!option_ || (decision_ && decision_->level == option_)) return;
  decision_ = needed_next()
                  ? ScreeningReport(protocol_, schedule_).decision(Decision::By::option, option_)
                  : Decision{.by = Decision::By::option, .level = option_};
  writer.add_decision(*decision_);
}

}  // namespace limen
