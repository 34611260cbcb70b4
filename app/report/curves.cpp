#include "app/report/curves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "app/report/svg.h"

namespace limen {
namespace {

/// Blocks at one level are joined, and so are neighbours where there are too many levels to tell
/// apart.
Counts binned(Counts counts) {
  constexpr std::size_t most_points = 15;
  std::ranges::stable_sort(counts, {}, &Count::level);
  int total = 0;
  for (const Count& count : counts) total += count.trials;
  const int fewest = counts.size() > most_points ? total / static_cast<int>(most_points) : 0;
  Counts bins;
  double last_level = NAN;
  for (const Count& count : counts) {
    if (bins.empty() || (count.level != last_level && bins.back().trials >= fewest))
      bins.emplace_back();
    Count& bin = bins.back();
    bin = {std::lerp(bin.level, count.level, 1.0 * count.trials / (bin.trials + count.trials)),
           bin.yes + count.yes, bin.trials + count.trials};
    last_level = count.level;
  }
  return bins;
}

// The colours are Okabe and Ito's, which colour-blind readers can tell apart.
void draw_fit(Panel& panel, const CurveFit& fit) {
  std::vector<Panel::Point> band;
  std::vector<Panel::Point> curve;
  for (const CurveFit::Band& step : fit.band) {
    band.push_back({step.level, step.high});
    band.insert(band.begin(), {step.level, step.low});
    curve.push_back({step.level, fit.curve.chance_at(step.level)});
  }
  panel.line(band, R"(fill="#0072B2" fill-opacity="0.18")");
  panel.line(curve, R"(fill="none" stroke="#0072B2" stroke-width="2")");
  for (const auto& [chance, level, is_midpoint] : fit.thresholds) {
    if (level.best < curve.front().x || level.best > curve.back().x) continue;
    panel.line({{level.best, chance}, {level.best, -1}},
               R"(stroke="#D55E00" stroke-dasharray="3 3")");
    panel.line({{level.posterior.low, is_midpoint ? 0 : chance},
                {level.posterior.high, is_midpoint ? 0 : chance}},
               R"(stroke="#D55E00" stroke-width="2.5")");
  }
  const auto& [chance, level, is_midpoint] = fit.thresholds.front();
  if (std::isfinite(level.best)) {
    const auto end = [](double value) {
      return std::isinf(value) ? "none" : fmt::format("{:.3g}", value);
    };
    panel.caption(fmt::format("{} at {:.3g}, 95% interval [{}, {}]",
                              is_midpoint ? "midpoint" : fmt::format("{:.3g}%", 100 * chance),
                              level.best, end(level.posterior.low), end(level.posterior.high)));
  }
}

}  // namespace

std::string curves_svg(const CountData& data, const std::vector<GroupResult>& results) {
  std::vector<Panel> panels;
  for (std::size_t group = 0; group < results.size(); ++group) {
    const std::optional<CurveFit>& fit = results[group].fit;
    const auto [lowest, highest] = std::ranges::minmax(data.groups[group], {}, &Count::level);
    const double room = lowest.level == highest.level ? 1 + std::abs(lowest.level) : 0;
    Panel& panel =
        panels.emplace_back(data.names[group],
                            Panel::Axis{data.level_name, lowest.level - room, highest.level + room,
                                        fit && fit->curve.function->by_ratio},
                            Panel::Axis{"proportion " + data.response_name});
    fit ? draw_fit(panel, *fit) : panel.caption("The data do not fix a threshold");
    const Counts bins = binned(data.groups[group]);
    const double most = std::ranges::max(bins, {}, &Count::trials).trials;
    for (const Count& bin : bins)
      panel.dot({bin.level, 1.0 * bin.yes / bin.trials}, 1 + 3.5 * std::sqrt(bin.trials / most),
                R"(fill="#222" stroke="white" stroke-width="0.7")");
  }
  return svg_of(panels);
}

}  // namespace limen
