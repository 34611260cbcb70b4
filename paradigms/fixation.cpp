#include "paradigms/fixation.h"

#include "paradigms/input/quantities.h"

namespace limen {

std::optional<FixationRule> read_fixation_rule(const Setting& protocol) {
  FixationRule rule;
  const Setting* gaze = protocol.find("gaze");
  if (gaze == nullptr) return rule;
  if (gaze->is_text()) {
    return gaze->one_of({"free", "fixed"}) == 0 ? std::nullopt : std::optional(rule);
  }
  gaze->allow({"radius", "glance", "blink", "drift"});
  if (const Setting* radius = gaze->find("radius")) rule.radius = positive(read_degrees, *radius);
  if (const Setting* glance = gaze->find("glance")) rule.glance = read_seconds(*glance);
  if (const Setting* blink = gaze->find("blink")) rule.blink = read_seconds(*blink);
  if (const Setting* drift = gaze->find("drift")) rule.drift = positive(read_degrees, *drift);
  return rule;
}

}  // namespace limen
