#include "app/rig/ruler.h"

#include <fmt/core.h>

#include <cmath>

#include "app/session/trial_loop.h"

namespace limen {

// The longer a bar is, the less a millimetre of error matters. A desk ruler has 30 cm.
Ruler::Ruler(const Geometry& geometry)
    : across{std::min(30.0, std::floor(0.8 * geometry.width.value))},
      upright{std::min(30.0, std::floor(0.6 * geometry.height.value))} {}

Scene Ruler::scene(const Rig& rig) const {
  const Offset half = half_size(rig.geometry);
  const Degrees centimetre = (2 / rig.geometry.width.value) * half.x;
  const Degrees width = across.value * centimetre;
  const Degrees height = upright.value * centimetre;
  const Luminance ink = rig.gamma.black();
  const auto bar = [&](Offset middle, Degrees x, Degrees y) {
    return Patch{point_from(middle), x, y, ink};
  };
  // They make an L, with a tick at each centimetre.
  const Offset corner{-0.5 * width, -0.5 * height};
  const Degrees line = 0.06 * centimetre;
  Scene scene{0.5 * rig.gamma.white(),
              {bar({{}, corner.y}, width, 2 * line), bar({corner.x, {}}, 2 * line, height)}};
  const auto tick = [&](int mark) { return (mark % 5 == 0 ? 0.8 : 0.4) * centimetre; };
  for (int mark = 0; mark <= across.value; ++mark)
    scene.items.emplace_back(
        bar({corner.x + mark * centimetre, corner.y - 0.5 * tick(mark)}, line, tick(mark)));
  for (int mark = 0; mark <= upright.value; ++mark)
    scene.items.emplace_back(
        bar({corner.x - 0.5 * tick(mark), corner.y + mark * centimetre}, tick(mark), line));
  scene.items.emplace_back(
      Text{.words = fmt::format("Hold a ruler to the screen.\n\nThe level line should be {:g} cm "
                                "long,\nand the upright one {:g} cm.\n\n"
                                "Press the space bar if both are, to a millimetre.\nPress Escape "
                                "to give their true lengths.",
                                across.value, upright.value),
           .size = std::min(0.05 * half.y, 0.035 * width),
           .wrap = width,
           .luminance = ink});
  return scene;
}

bool Ruler::confirmed_at(Station& station, const Rig& rig) const {
  const Scene shown = scene(rig);
  const Outcome outcome = TrialLoop(station, TrialLoop::Focus::ignored)
                              .present({.epochs = {{"ruler", std::nullopt, shown}},
                                        .afterwards = shown,
                                        .answers = {{Key::space}},
                                        .refresh = rig.refresh});
  if (!outcome.response && outcome.interruption != Interruption::escape)
    throw std::runtime_error("stopped at the ruler. Nothing was saved.");
  return outcome.response.has_value();
}

}  // namespace limen
