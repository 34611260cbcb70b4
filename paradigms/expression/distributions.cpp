#include "paradigms/expression/distributions.h"

#include <boost/math/special_functions/erf.hpp>
#include <numbers>
#include <set>

#include "analysis/statistics/normal.h"

namespace limen::expression {
namespace {

bool are_points(std::span<const Range> arguments) {
  return std::ranges::all_of(arguments.subspan(1), &Range::is_point);
}

/// `quantile` takes a share and the two limits, and rises with the share.
template <class Quantile>
Range between(Range low, Range high, std::span<const Range> arguments, const Node& node,
              Quantile quantile) {
  const Range grain = exactly(node.values.front());
  const bool in_steps = grain.low > 0;
  if (in_steps) {
    low = (Range{} - floored(Range{} - low / grain)) * grain;
    high = floored(high / grain) * grain;
  }
  if (clearly_less(high.low, low.high)) return undefined;
  if (!are_points(arguments)) return {low.low, high.high};
  // Half a step more at each end gives the outermost steps their fair share.
  const auto at = [&](double share) {
    const double value = quantile(share, low.low - grain.low / 2, high.low + grain.low / 2);
    return std::max(
        low.low, std::min(in_steps ? std::round(value / grain.low) * grain.low : value, high.low));
  };
  return {at(arguments[0].low), at(arguments[0].high)};
}

}  // namespace

Range draw_uniform(std::span<const Range> arguments, const Node& node) {
  return between(arguments[1], arguments[2], arguments, node,
                 [](double share, double low, double high) { return std::lerp(low, high, share); });
}

Range draw_log_uniform(std::span<const Range> arguments, const Node& node) {
  if (arguments[1].low <= 0) return undefined;
  return between(
      arguments[1], arguments[2], arguments, node,
      [](double share, double low, double high) { return low * std::pow(high / low, share); });
}

Range draw_normal(std::span<const Range> arguments, const Node& node) {
  const Range mean = arguments[1];
  const Range sd = arguments[2];
  const Range reach = exactly(furthest_sds) * sd;
  const bool limited = arguments.size() > 3;
  // Its range must hold a whole step.
  if (sd.low < 0 || (!limited && !are_points(arguments) && 2 * reach.low < node.values.front()))
    return undefined;
  if (limited &&
      (less(mean + reach, arguments[3]).possibly() || less(arguments[4], mean - reach).possibly()))
    return undefined;
  if (!limited && !are_points(arguments)) return hull(mean - reach, mean + reach);
  const auto quantile = [&](double share, double low, double high) {
    if (sd.low == 0) return mean.low;
    const auto below = [&](double value) { return normal_cdf((value - mean.low) / sd.low); };
    const double chance = std::clamp(std::lerp(below(low), below(high), share), 1e-15, 1 - 1e-15);
    return mean.low - sd.low * std::numbers::sqrt2 * boost::math::erfc_inv(2 * chance);
  };
  return between(limited ? arguments[3] : mean - reach, limited ? arguments[4] : mean + reach,
                 arguments, node, quantile);
}

Range draw_exponential(std::span<const Range> arguments, const Node& node) {
  const double mean = arguments[1].low;
  if (mean <= 0) return undefined;
  return between(arguments[2], arguments[3], arguments, node,
                 [&](double share, double low, double high) {
                   return low - mean * std::log1p(share * std::expm1((low - high) / mean));
                 });
}

Range draw_one_of(std::span<const Range> arguments, const Node& node) {
  std::vector<double> left = node.values;
  Range share{0, 1};
  if (are_points(arguments)) {
    for (const Range barred : arguments.subspan(1))
      std::erase_if(left, [&](double value) { return equal(exactly(value), barred).surely(); });
    share = arguments[0];
  } else if (std::set(left.begin(), left.end()).size() < arguments.size()) {
    left.clear();
  }
  if (left.empty()) return undefined;
  const auto at = [&](double part) {
    return left.begin() +
           std::min(std::ssize(left) - 1,
                    static_cast<std::ptrdiff_t>(part * static_cast<double>(left.size())));
  };
  const auto [low, high] = std::minmax_element(at(share.low), at(share.high) + 1);
  return {*low, *high};
}

}  // namespace limen::expression
