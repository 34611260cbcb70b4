#include "analysis/staircase/screening.h"

namespace limen {

Screening screen(std::span<const CurvePoint> easier, std::span<const CurvePoint> harder,
                 const ScreeningRule& rule) {
  Screening screening;
  double widest = 0;
  for (std::size_t level = 0; level < easier.size(); ++level) {
    const CurvePoint& high = easier[level];
    const CurvePoint& low = harder[level];
    const double gap = high.mean - low.mean;
    const bool suitable = low.mean - rule.chance_margin * low.sd > rule.chance &&
                          gap > rule.gap_margin * (high.sd + low.sd);
    screening.suitable.push_back(suitable);
    if (suitable && gap > widest) {
      widest = gap;
      screening.proposal = level;
    }
  }
  return screening;
}

}  // namespace limen
