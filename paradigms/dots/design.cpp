#include "paradigms/dots/design.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "paradigms/blocks.h"
#include "paradigms/dots/paradigm.h"
#include "paradigms/input/quantities.h"

namespace limen::dots {
namespace {

Luminance read_bright(const Setting& setting, const Rig& rig, const Design& design) {
  const Luminance luminance = read_gray(setting, rig.gamma);
  if (luminance <= design.style.background) {
    setting.refuse(fmt::format("it is no brighter than the background, {:.3g} cd/m2",
                               design.style.background.value),
                   "Raise it, or darken the background");
  }
  return luminance;
}

void read_dots(const Setting& dots, const Rig& rig, Design& design) {
  design.motion = read_motion(dots);
  design.diameter = positive(read_degrees, dots["diameter"]);
  design.luminance = read_bright(dots["luminance"], rig, design);
  const Pixels scale = pixels_per_degree(rig.geometry);
  const Degrees least{1 / std::min(scale.x, scale.y)};
  const Degrees most{Dots::widest / std::max(scale.x, scale.y)};
  if (design.diameter < least || design.diameter > most) {
    dots["diameter"].refuse(
        fmt::format("a dot must be from 1 to {} pixels wide", Dots::widest),
        fmt::format("Give from {:.2g} to {:.0f} arcmin, or change the viewing distance",
                    std::ceil(600 * least.value) / 10, std::floor(60 * most.value)));
  }
  if (const Setting* dim = dots.find("dim_luminance")) {
    design.dim_luminance = read_bright(*dim, rig, design);
    if (design.dim_luminance >= design.luminance)
      dim->refuse("it is no dimmer than the other dots", "Lower it");
  }
}

void read_marks(const Setting& marks, const Rig& rig, Design& design) {
  marks.allow({"distance", "length", "line_width", "luminance"});
  const Degrees distance = positive(read_degrees, marks["distance"]);
  const Luminance luminance = read_gray(marks["luminance"], rig.gamma);
  const Cross mark{.arm_length = 0.5 * positive(read_degrees, marks["length"]),
                   .line_width = positive(read_degrees, marks["line_width"]),
                   .arms = {{{90}, luminance}, {{270}, luminance}}};
  if (luminance == design.style.background)
    marks["luminance"].refuse("the marks would not show", "Choose another luminance");
  if (distance + mark.arm_length > design.style.half_screen.y) {
    marks["distance"].refuse(
        fmt::format("the marks would be off the screen, which ends {:.1f} deg up",
                    design.style.half_screen.y.value),
        "Bring them in, or sit closer");
  }
  design.marks = {mark, mark};
  design.marks[0].centre = point_from({{}, distance});
  design.marks[1].centre = point_from({{}, -1 * distance});
}

void read_keys(const Setting& keys, Design& design) {
  const Names senses{"counterclockwise", "clockwise"};
  keys.allow(senses);
  std::vector<Key> used;
  for (std::size_t sense = 0; sense < senses.size(); ++sense)
    design.keys.at(sense) = read_new_keys(keys[senses[sense]].one_or_more(), used);
}

/// At the worst of the jitter, the first direction and the turn.
void require_room(const Setting& block, const Conditions& conditions, const Rig& rig,
                  const Design& design) {
  const Degrees path{design.motion.speed.value * design.half_duration(rig.refresh).count()};
  const Offset half = design.style.half_screen;
  for (const Case& each : conditions.cases) {
    const int dots = each.condition.set_size;
    const double turn = std::max(each.deviation.value_or(conditions.levels.back()),
                                 each.condition.distractor_deviation);
    const Angle steepest{std::min(90.0, design.motion.direction_range.value + turn)};
    const Degrees row =
        design.motion.height(dots - 1, dots) + 0.5 * (design.motion.jitter + design.diameter);
    const Offset reach{path + 0.5 * design.diameter, row + std::sin(radians_from(steepest)) * path};
    if (reach.x > half.x || reach.y > half.y) {
      block.refuse(
          fmt::format("with {} they could leave the screen: they reach {:.1f} deg to the side and "
                      "{:.1f} deg up, and it ends at {:.1f} and {:.1f} deg",
                      counted(dots, "dot"), reach.x.value, reach.y.value, half.x.value,
                      half.y.value),
          "Use slower dots, briefer motion or closer spacing, or sit closer");
    }
    if (const Cross& mark = design.marks.front();
        row > offset_from(mark.centre).y - mark.arm_length) {
      block.refuse(fmt::format("a row of {} would reach the marks", counted(dots, "dot")),
                   fmt::format("Set marks.distance to {:.1f} deg or more",
                               std::ceil(10 * (row + mark.arm_length).value) / 10));
    }
    if (each.has_noisy_items && !design.dim_luminance)
      block.refuse("it has dim dots, whose luminance is not set", "Add dots.dim_luminance");
  }
}

}  // namespace

Seconds Design::half_duration(Hertz refresh) const {
  const Frames frames = std::ranges::find(timeline, "motion", &EpochLength::name)->frames.value();
  return seconds_from(frames - Frames{1}, refresh) / 2;
}

Design read_design(const Setting& protocol, const Rig& rig, const PageStyle& style) {
  auto design = Design();
  design.style = style;
  read_dots(protocol["dots"], rig, design);
  read_marks(protocol["marks"], rig, design);
  design.timeline =
      FrameCounter(protocol, rig, {"ready", "motion", "feedback"})
          .read(protocol["timing"], {"ready", "motion", "response", "feedback"}, "motion");
  if (design.half_duration(rig.refresh) < seconds_from({1}, rig.refresh))
    protocol["timing"]["motion"].refuse("it is too brief to show a turn",
                                        "Give it 3 frames or more");
  read_keys(protocol["keys"], design);
  design.feedback = read_feedback(protocol, style);
  for (const Setting& block : protocol["blocks"].entries()) {
    allow_block_keys(block, dots_paradigm());
    require_room(
        block,
        design.blocks[block.key()] = read_conditions(protocol, block, design.motion.layout()), rig,
        design);
    if (const Setting* practice = block.find("practice")) {
      require_room(*practice,
                   design.practices[block.key()] = read_practice(block, design.motion.layout()),
                   rig, design);
    }
  }
  return design;
}

}  // namespace limen::dots
