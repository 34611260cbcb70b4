#include "paradigms/custom/item_kinds.h"

namespace limen::custom {
namespace {

Footprint measure_tone(const ItemValues& values) {
  if (expression::clearly_less(values.range("duration").low, 2 * values.range("ramp").high))
    throw values.doubt("ramp", "the two ramps are longer than the tone", "Shorten 'ramp'");
  return {};
}

void build_tone(const ItemValues& values, const Placing& /*placing*/, Scene& scene) {
  scene.tones.push_back({.frequency = {values["frequency"]},
                         .duration = Seconds{values["duration"]},
                         .amplitude = values["volume"],
                         .ramp = Seconds{values["ramp"]},
                         .left = values.word("ear") != "right",
                         .right = values.word("ear") != "left"});
}

}  // namespace

ItemKind tone_kind() { return {"tone", Role::sound, measure_tone, build_tone}; }

}  // namespace limen::custom
