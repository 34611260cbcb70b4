// The kinds of item that hide what is under them.

#include <fmt/core.h>

#include "paradigms/custom/item_kinds.h"
#include "stimuli/typeset.h"

namespace limen::custom {
namespace {

using expression::clearly_less;

Footprint circle(double diameter) {
  return {
      .half_width = diameter / 2, .half_height = diameter / 2, .shape = Aperture::Shape::circle};
}

Footprint measure_disc(const ItemValues& values) {
  if (values.has("line_width") &&
      !clearly_less(2 * values.range("line_width").high, values.range("size").low))
    throw values.doubt("line_width", "it leaves the ring no hole", "Keep it below half of 'size'");
  return circle(values.range("size").high);
}

void build_disc(const ItemValues& values, const Placing& placing, Scene& scene) {
  const Degrees size{values["size"]};
  scene.items.emplace_back(
      Shape{.centre = placing.centre,
            .length = size,
            .width = size,
            .hole = values.has("line_width") ? size - Degrees{2 * values["line_width"]} : Degrees{},
            .luminance = {values["luminance"]}});
}

Footprint measure_line(const ItemValues& values) {
  return turned_rectangle(values.range("length").high, values.range("line_width").high,
                          values.range("orientation"));
}

void build_line(const ItemValues& values, const Placing& placing, Scene& scene) {
  scene.items.emplace_back(Shape{.centre = placing.centre,
                                 .outline = Shape::Outline::rectangle,
                                 .length = {values["length"]},
                                 .width = {values["line_width"]},
                                 .orientation = {values["orientation"]},
                                 .luminance = {values["luminance"]}});
}

Footprint measure_cross(const ItemValues& values) {
  return circle(std::hypot(values.range("size").high, values.range("line_width").high));
}

void build_cross(const ItemValues& values, const Placing& placing, Scene& scene) {
  for (const double turn : {0, 90}) {
    scene.items.emplace_back(Shape{.centre = placing.centre,
                                   .outline = Shape::Outline::rectangle,
                                   .length = {values["size"]},
                                   .width = {values["line_width"]},
                                   .orientation = {values["orientation"] + turn},
                                   .luminance = {values["luminance"]}});
  }
}

Text text_from(const std::string& words, const ItemValues& values) {
  return {.words = words,
          .size = {values.range("size").high},
          .wrap = 1.88 * half_size(values.rig().geometry).x,
          .luminance = {values["luminance"]}};
}

Footprint measure_text(const ItemValues& values) {
  Footprint footprint;
  for (const std::string& words : values.plan.words().candidates(values.evaluation)) {
    if (const std::optional<char32_t> character = unprintable_character(words)) {
      throw Doubt(
          values.plan.words().source(),
          fmt::format("limen cannot show the character U+{:04X}", std::uint32_t{*character}),
          "Use Latin, Greek or Cyrillic letters and common symbols");
    }
    const Offset size = text_size(text_from(words, values));
    values.evaluation.spend(100 * words.size());
    footprint.half_width = std::max(footprint.half_width, size.x.value / 2);
    footprint.half_height = std::max(footprint.half_height, size.y.value / 2);
  }
  return footprint;
}

void build_text(const ItemValues& values, const Placing& placing, Scene& scene) {
  Text text = text_from(values.plan.words().candidates(values.evaluation).front(), values);
  text.centre = placing.centre;
  scene.items.emplace_back(std::move(text));
}

Footprint measure_dots(const ItemValues& values) {
  const Pixels scale = pixels_per_degree(values.rig().geometry);
  const double widest = Dots::widest / std::max(scale.x, scale.y);
  if (values.range("dot_size").high > widest)
    throw values.doubt("dot_size", "a dot is too large to draw",
                       fmt::format("Keep it below {:.2g} deg", widest));
  if (const Range lifetime = values.frames("lifetime"); lifetime.low <= 1 && lifetime.high >= 1)
    throw values.doubt("lifetime", "a dot that lives one frame never moves",
                       "Give 2 frames or more");
  return circle(values.range("size").high + values.range("dot_size").high);
}

void build_dots(const ItemValues& values, const Placing& placing, Scene& scene) {
  // Rounding up or down by chance keeps the coherence right on average, even below one dot.
  const double luck = (static_cast<double>(placing.seed % 4096) + 0.5) / 4096;
  const double coherent = std::floor(values["coherence"] * values["count"] + luck);
  scene.items.emplace_back(DotField{.centre = placing.centre,
                                    .diameter = {values["size"]},
                                    .dot_size = {values["dot_size"]},
                                    .count = static_cast<int>(values["count"]),
                                    .luminance = {values["luminance"]},
                                    .direction = {values["direction"]},
                                    .speed = {values["speed"]},
                                    .coherence = coherent / std::max(1.0, values["count"]),
                                    .lifetime = {static_cast<int>(values.frames("lifetime").low)},
                                    .others = values.word("others") == "random_direction"
                                                  ? DotField::Others::random_direction
                                                  : DotField::Others::random_position,
                                    .seed = placing.seed,
                                    .age = placing.showing.age});
}

}  // namespace

Footprint turned_rectangle(double length, double width, Range angle) {
  const double along = cosine(angle).magnitude();
  const double across = sine(angle).magnitude();
  const double diagonal = std::hypot(length, width);
  return {.half_width = std::min(diagonal, along * length + across * width) / 2,
          .half_height = std::min(diagonal, across * length + along * width) / 2};
}

std::vector<ItemKind> shape_kinds() {
  return {{"dots", Role::mark, measure_dots, build_dots},
          {"disc", Role::filled, measure_disc, build_disc},
          {"ring", Role::mark, measure_disc, build_disc},
          {"line", Role::filled, measure_line, build_line},
          {"cross", Role::mark, measure_cross, build_cross},
          {"text", Role::mark, measure_text, build_text}};
}

}  // namespace limen::custom
