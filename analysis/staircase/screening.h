#pragma once

#include <optional>
#include <span>
#include <vector>

#include "analysis/staircase/quest_plus.h"

namespace limen {

/// A level is suitable where the harder condition is clear of chance and the easier one is clear of
/// the harder. Margins are in posterior SDs.
struct ScreeningRule {
  double chance = 0.5;
  double chance_margin = 1;
  double gap_margin = 1;
};

struct Screening {
  std::vector<bool> suitable;
  /// The suitable level with the widest gap. Without one, the observer is not eligible.
  std::optional<std::size_t> proposal;
};

Screening screen(std::span<const CurvePoint> easier, std::span<const CurvePoint> harder,
                 const ScreeningRule& rule);

}  // namespace limen
