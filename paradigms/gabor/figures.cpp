#include "paradigms/gabor/figures.h"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>

#include "stimuli/typeset.h"

namespace limen::gabor {
namespace {

// Beyond this many SDs a patch is too faint to crowd its neighbour or the text.
constexpr double visible_sds = 2.5;
constexpr int most_examples = 7;

Figure category_rows(const Setting& figure, const Design& design, Gabor patch) {
  const Degrees pitch = 2 * visible_sds * patch.envelope_sd;
  std::vector<Text> labels;
  Degrees label_width;
  for (const Setting& label : figure["labels"].items(2)) {
    labels.push_back(design.style.text(read_words(label, design.style)));
    label_width = std::max(label_width, text_size(labels.back()).x + labels.back().size);
  }
  const Degrees room = std::min(1.9 * design.style.half_screen.x, 1.3 * labels.front().wrap);
  const int count =
      std::min(most_examples, static_cast<int>((room - label_width).value / pitch.value));
  if (count < 2) figure.refuse("there is no room for a row of examples", "Remove the figure");
  const Degrees left = -0.5 * (label_width + count * pitch);

  Figure rows{.height = 2 * pitch};
  for (std::size_t row = 0; row < 2; ++row) {
    const Degrees y = (row == 0 ? 0.5 : -0.5) * pitch;
    for (int column = 0; column < count; ++column) {
      // Evenly spaced quantiles show a category's spread better than a few random draws would.
      const double z = std::numbers::sqrt2 * boost::math::erf_inv(1 - (2 * column + 1.0) / count);
      patch.orientation = design.categories[row].mean + z * design.categories[row].sd;
      rows.parts.push_back({patch, {left + label_width + (column + 0.5) * pitch, y}});
    }
  }
  for (std::size_t row = 0; row < 2; ++row) {
    rows.parts.push_back(
        {labels[row], {left + 0.5 * label_width, (row == 0 ? 0.5 : -0.5) * pitch}});
  }
  return rows;
}

Figure cued_display(const Design& design, Gabor patch) {
  Figure display;
  for (std::size_t position = 0; position < design.positions.size(); ++position) {
    const Design::Category& category = design.categories[position % 2];
    patch.orientation = category.mean + (position % 4 < 2 ? 1 : -1) * category.sd;
    const Offset offset = offset_from(design.patch_at(position).centre);
    display.parts.push_back({patch, offset});
    display.height = std::max(
        display.height, 2 * (Degrees{std::abs(offset.y.value)} + visible_sds * patch.envelope_sd));
  }
  Cross cross = design.cross();
  cross.arms.front().luminance = design.fixation.cue;
  display.parts.push_back({cross, {}});
  return display;
}

}  // namespace

Figure read_figure(const Setting& figure, const Design& design) {
  figure.allow({"show", "contrast", "labels"});
  Gabor patch = design.patch;
  patch.contrast = {read_fixed_level(figure["contrast"], design.ceiling)};
  if (figure["show"].one_of({"categories", "cue"}) == 0)
    return category_rows(figure, design, patch);
  figure.allow({"show", "contrast"});
  return cued_display(design, patch);
}

}  // namespace limen::gabor
