#include "app/report/condition_plates.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/data/condition_statistics.h"
#include "app/data/custom_curves.h"
#include "app/report/gabor_plates.h"

namespace limen {
namespace {

using Kind = Chart::Series::Kind;
/// By a condition's levels, of which there is one at least.
using Results = std::vector<std::pair<std::vector<std::string>, Estimate>>;

/// A number line if the levels are numbers, in equal ratios if they are nearer to that.
Chart::Axis axis_for(const Results& results, const std::string& label) {
  std::set<std::string, decltype(&level_before)> levels(level_before);
  for (const auto& [own, estimate] : results) levels.insert(own.front());
  std::set<double> numbers;
  for (const std::string& level : levels) {
    if (const std::optional<double> number = number_from(level)) numbers.insert(*number);
  }
  if (numbers.size() < std::max<std::size_t>(2, levels.size()))
    return {.label = label, .names = {levels.begin(), levels.end()}};
  const double low = *numbers.begin();
  const double high = *numbers.rbegin();
  const double middle = *std::next(numbers.begin(), std::ssize(numbers) / 2);
  return {.label = label,
          .logarithmic = low > 0 && high >= 8 * low && numbers.size() > 2 && middle < 0.4 * high,
          .counts = std::ranges::all_of(
              numbers, [](double x) { return x == std::floor(x); })};
}

Chart chart_of(const Results& results, const Chart::Axis& x, const Chart::Axis& y) {
  Chart chart{"", "", x, y};
  for (const auto& [levels, estimate] : results) {
    const std::string name = fmt::to_string(fmt::join(std::span(levels).subspan(1), ", "));
    auto series = std::ranges::find(chart.series, name, &Chart::Series::name);
    if (series == chart.series.end()) {
      series = chart.series.insert(series, {name, x.names.empty() ? Kind::joined : Kind::points,
                                            static_cast<int>(chart.series.size())});
    }
    series->points.push_back(
        {x.names.empty()
             ? number_from(levels.front()).value()
             : static_cast<double>(std::ranges::find(x.names, levels.front()) - x.names.begin()),
         estimate});
  }
  const auto count = static_cast<double>(chart.series.size());
  for (Chart::Series& series : chart.series) {
    std::ranges::sort(series.points, {}, &Chart::Point::x);
    // Side by side, so that their bars do not hide each other.
    for (Chart::Point& point : series.points)
      point.x += x.names.empty() ? 0 : 0.4 * ((series.colour + 0.5) / count - 0.5);
  }
  return chart;
}

std::vector<std::string> levels_of(const CountData& data, std::size_t group) {
  const std::vector<std::string>& labels = data.labels[group];
  if (data.by.back() != "staircase") return {labels.begin() + 1, labels.end()};
  std::vector<std::string> levels = parts_of_staircase(labels.back());
  const auto is_alike = [&](const std::vector<std::string>& other) {
    return parts_of_staircase(other.back()).back() == levels.back();
  };
  if (levels.size() > 1 && std::ranges::all_of(data.labels, is_alike)) levels.pop_back();
  return levels;
}

Results results_of(const Statistic& statistic, const ConditionData& data) {
  Results results;
  for (const ConditionData::Condition& condition : data.conditions) {
    const std::optional<Estimate> estimate = statistic.of(condition);
    if (!estimate) continue;
    std::vector<std::string>& levels = results.emplace_back(condition.levels, *estimate).first;
    if (levels.empty()) levels = {"all trials"};
    // A bare number would say little in the legend.
    for (std::size_t column = 1; column < levels.size(); ++column)
      levels[column] = data.by[column].label + ": " + levels[column];
  }
  return results;
}

Estimate across_observers(const std::vector<Estimate>& thresholds) {
  if (thresholds.size() == 1) return thresholds.front();
  std::vector<Mean> each(thresholds.size());
  for (std::size_t index = 0; index < each.size(); ++index)
    each[index].add(thresholds[index].median);
  return mean_across(each);
}

}  // namespace

Plate condition_plate(const ConditionData& data) {
  Plate plate{"by-condition", "Performance by condition", bars_caption(data.observers.size())};
  std::set<std::optional<double>> chances;
  for (const ConditionData::Condition& condition : data.conditions) {
    for (const auto& [id, cell] : condition.observers) chances.insert(cell.chance.value());
  }
  for (const Statistic& statistic : statistics_for(data)) {
    const Results results = results_of(statistic, data);
    Chart& chart = plate.charts.emplace_back(
        chart_of(results, axis_for(results, data.by.empty() ? "" : data.by.front().label),
                 {statistic.label}));
    if (statistic.name == "accuracy" && chances.size() == 1 && *chances.begin())
      chart.add_reference(**chances.begin());
  }
  // A chart may lack a series, and the legend is of them all.
  std::vector<std::string> names;
  for (Chart& chart : plate.charts) {
    for (Chart::Series& series : chart.series) {
      if (series.name.empty()) continue;
      if (std::ranges::count(names, series.name) == 0) names.push_back(series.name);
      series.colour = static_cast<int>(std::ranges::find(names, series.name) - names.begin());
    }
  }
  return plate;
}

void add_thresholds(ReportContent& content, const CountData& data,
                    const std::vector<GroupResult>& results, const std::string& label) {
  const std::string what = "Thresholds are midway between the fitted curve's asymptotes. ";
  const auto text = [](double value) {
    return std::isfinite(value) ? fmt::format("{:.3g}", value) : "none";
  };
  ReportContent::Table table{
      "Thresholds",
      what + "Each is the maximum-likelihood value, with its 95% posterior interval.",
      {{"group", "of", "threshold", "from", "to", "lapse rate"}}};
  std::map<std::vector<std::string>, std::vector<Estimate>> conditions;
  for (std::size_t group = 0; group < results.size(); ++group) {
    const LevelAxis& axis = data.axes[group];
    const std::string& name = axis.setting.empty() ? data.level_name : axis.setting;
    const std::optional<CurveFit>& fit = results[group].fit;
    if (!fit) {
      table.rows.push_back({data.names[group], name, "not fixed by the data", "", "", ""});
      continue;
    }
    const auto& [best, posterior] = fit->thresholds.front().level;
    const Estimate level{best, posterior.low, posterior.high};
    const Estimate value = axis.values_of(level);
    table.rows.push_back({data.names[group], name, text(value.median), text(value.low),
                          text(value.high), fmt::format("{:.3f}", fit->curve.lapse)});
    if (data.by.size() > 1 && std::isfinite(level.low + level.high + best))
      conditions[levels_of(data, group)].push_back(level);
  }
  content.results.push_back(table);
  if (conditions.size() < 2 || !data.one_scale) return;

  const LevelAxis& axis = data.axes.front();
  Results means;
  for (const auto& [levels, thresholds] : conditions)
    means.emplace_back(levels, axis.values_of(across_observers(thresholds)));
  const Chart::Axis y{
      .label = "threshold " + (axis.setting.empty() ? data.level_name : axis.setting),
      .logarithmic = axis.is_logarithmic()};
  content.models.push_back({"thresholds",
                            "Threshold by condition",
                            what + "Several observers' are averaged on the scale that was fitted, "
                                   "with 95% intervals across those whose data fix one.",
                            {chart_of(means, axis_for(means, label), y)}});
}

}  // namespace limen
