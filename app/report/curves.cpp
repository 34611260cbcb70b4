#include "app/report/curves.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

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

void add_fit(Chart& chart, const CurveFit& fit, const LevelAxis& axis) {
  using Kind = Chart::Series::Kind;
  Chart::Series curve{"", Kind::curve, 0};
  for (const CurveFit::Band& step : fit.band)
    curve.points.push_back({step.level, {fit.curve.chance_at(step.level), step.low, step.high}});
  chart.series.push_back(curve);
  for (const auto& [chance, level, is_midpoint] : fit.thresholds) {
    if (level.best < curve.points.front().x || level.best > curve.points.back().x) continue;
    const Estimate height = exactly(is_midpoint ? 0 : chance);
    chart.series.push_back(
        {"", Kind::dashed, 2, {{level.best, exactly(chance)}, {level.best, exactly(-1)}}});
    chart.series.push_back(
        {"", Kind::curve, 2, {{level.posterior.low, height}, {level.posterior.high, height}}});
  }
  const auto& [chance, level, is_midpoint] = fit.thresholds.front();
  if (std::isfinite(level.best)) {
    const auto end = [](double value) {
      return std::isinf(value) ? "none" : fmt::format("{:.3g}", value);
    };
    const Estimate value = axis.values_of({level.best, level.posterior.low, level.posterior.high});
    chart.subtitle = fmt::format("{} at {:.3g} [{}, {}]",
                                 is_midpoint ? "midpoint" : fmt::format("{:.3g}%", 100 * chance),
                                 value.median, end(value.low), end(value.high));
  }
}

/// Turns a staircase's levels into what they stand for.
void show_values(Chart& chart, const LevelAxis& axis) {
  for (Chart::Series& series : chart.series) {
    for (Chart::Point& point : series.points) point.x = axis.value_of(point.x);
    if (axis.value_of(1) < axis.value_of(0)) std::ranges::reverse(series.points);
  }
  const Estimate ends = axis.values_of({0, chart.x.low, chart.x.high});
  chart.x = {axis.setting, ends.low, ends.high, chart.x.logarithmic || axis.is_logarithmic()};
}

}  // namespace

Plate curves_plate(const CountData& data, const std::vector<GroupResult>& results) {
  Plate plate{
      "psychometric", "Psychometric fits",
      "Larger points have more trials. Bands and the bars at thresholds are 95% intervals."};
  for (std::size_t group = 0; group < results.size(); ++group) {
    const std::optional<CurveFit>& fit = results[group].fit;
    const auto [lowest, highest] = std::ranges::minmax(data.groups[group], {}, &Count::level);
    const double room = lowest.level == highest.level ? 1 + std::abs(lowest.level) : 0;
    Chart chart{data.names[group], fit ? "" : "The data do not fix a threshold",
                Chart::Axis{data.level_name, lowest.level - room, highest.level + room,
                            fit && fit->curve.function->by_ratio},
                Chart::Axis{"proportion " + data.response_name, 0, 1}};
    if (fit) add_fit(chart, *fit, data.axes[group]);
    const Counts bins = binned(data.groups[group]);
    const double most = std::ranges::max(bins, {}, &Count::trials).trials;
    std::vector<Chart::Point>& points = chart.series.emplace_back().points;
    for (const Count& bin : bins)
      points.push_back(
          {bin.level, exactly(1.0 * bin.yes / bin.trials), 0.3 + std::sqrt(bin.trials / most)});
    if (data.axes[group].value_of != nullptr) show_values(chart, data.axes[group]);
    plate.charts.push_back(chart);
  }
  return plate;
}

}  // namespace limen
