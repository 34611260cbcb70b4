#pragma once

#include <optional>
#include <utility>

#include "app/devices/station.h"

namespace limen {

/// Gives the events of two devices in the order in which they happened.
class EventMerger {
 public:
  template <class PollFirst, class PollSecond>
  std::optional<InputEvent> next(PollFirst poll_first, PollSecond poll_second) {
    if (!first_) first_ = poll_first();
    if (!second_) second_ = poll_second();
    const bool second_leads = !first_ || (second_ && second_->time < first_->time);
    return std::exchange(second_leads ? second_ : first_, std::nullopt);
  }

 private:
  std::optional<InputEvent> first_, second_;
};

}  // namespace limen
