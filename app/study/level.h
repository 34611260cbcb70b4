#pragma once

#include <optional>
#include <string>

#include "app/store/writer.h"
#include "app/study/experimenter.h"
#include "paradigms/schedule.h"

namespace limen {

/// The level, such as a contrast, that is one observer's own: what the screening decided, unless an
/// option overrides it.
class ObserverLevel {
 public:
  ObserverLevel(const Protocol& protocol, Schedule& schedule, std::optional<double> option,
                std::optional<Decision> stored)
      : protocol_(protocol), schedule_(schedule), option_(option), decision_(std::move(stored)) {}

  [[nodiscard]] std::optional<double> value() const;
  [[nodiscard]] const std::optional<Decision>& decision() const { return decision_; }
  /// Whether the next session needs a level, and the observer was found to have none.
  [[nodiscard]] bool ineligible() const;
  /// What the level means for the next session, to end a heading.
  [[nodiscard]] std::string note() const;

  /// Shows the screening if it has fallen due, and stores its result. `asks` is false where the
  /// proposal is taken as it stands. Says whether it stored one.
  bool screen_if_due(Writer& writer, Experimenter& experimenter, bool asks);
  /// Stores the option, once the run that was given it is sure to start.
  void store_option(Writer& writer);

 private:
  [[nodiscard]] bool needed_next() const;
  [[nodiscard]] bool in_use() const;

  const Protocol& protocol_;
  Schedule& schedule_;
  std::optional<double> option_;
  std::optional<Decision> decision_;
};

}  // namespace limen
