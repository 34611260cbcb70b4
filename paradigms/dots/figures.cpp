#include "paradigms/dots/figures.h"

#include <algorithm>

#include "stimuli/typeset.h"

namespace limen::dots {
namespace {

/// A path that turns, as a dotted line with an arrowhead.
Dots trail(const Design& design, Degrees half_length, Angle turn) {
  constexpr int steps = 14;
  const Dots moving{.speed = {half_length.value / steps}};
  Dots still{.diameter = design.diameter};
  const auto add = [&](const Dots::Dot& path, double step) {
    still.dots.push_back({moving.offset_of(path, Seconds{step}), {}, {}, design.luminance});
  };
  for (int step = -steps; step <= steps; ++step) add({.turn = turn}, step);
  const Offset tip = still.dots.back().turning_point;
  for (const double side : {-30, 30}) {
    for (int step = 1; step <= 10; ++step) add({tip, turn + Angle{side}}, -0.25 * step);
  }
  return still;
}

}  // namespace

Figure read_figure(const Setting& figure, const Design& design) {
  figure.allow({"show", "labels"});
  static_cast<void>(figure["show"].one_of({"turns"}));
  const Degrees unit = design.style.text_size;
  Figure panels{.height = 11 * unit};
  double sense = 1;
  for (const Setting& words : figure["labels"].items(2)) {
    const Text label = design.style.text(read_words(words, design.style));
    const Degrees x = -10 * sense * unit;
    if (text_size(label).x > 19 * unit || text_size(label).y > 3 * unit)
      words.refuse("the label is too long for the figure", "Shorten it");
    Cross mark = design.marks.front();
    mark.arm_length = 0.4 * unit;
    panels.parts.insert(panels.parts.end(),
                        {{mark, {x, 5 * unit}},
                         {mark, {x, -2 * unit}},
                         {trail(design, 4.5 * unit, {40 * sense}), {x, 1.5 * unit}},
                         {label, {x, -4.2 * unit}}});
    sense = -sense;
  }
  if (20 * unit > design.style.half_screen.x)
    figure.refuse("there is no room for it", "Make the text smaller, or remove the figure");
  return panels;
}

}  // namespace limen::dots
