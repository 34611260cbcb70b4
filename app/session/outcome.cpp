#include "app/session/outcome.h"

#include <algorithm>

#include "app/session/responder.h"

namespace limen {

Values values_of(const Trial& trial, const std::optional<Response>& response) {
  Values values = trial.values;
  if (!response) return values;
  values.merge(Values(trial.answers[response->answer].values));
  if (response->click) {
    values["click_x"] = response->click->x.value;
    values["click_y"] = response->click->y.value;
  }
  return values;
}

std::int64_t early_presses(const Trial& trial, const Outcome& outcome) {
  const std::size_t opening = opening_of(trial);
  const Instant opened = opening < outcome.onsets.size() ? outcome.flips[outcome.onsets[opening]]
                                                         : outcome.flips.back();
  return std::ranges::count_if(outcome.keys, [&](const InputEvent& key) {
    return key.kind == InputEvent::Kind::key_down && key.time >= outcome.flips.front() &&
           key.time < opened && answer_to_key(trial, key.key);
  });
}

}  // namespace limen
