#include "app/study/screening.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/store/json.h"

namespace limen {

ScreeningReport::ScreeningReport(const Protocol& protocol, Schedule& schedule)
    : level_name_(protocol.kind->level_name) {
  const ScreeningPlan& plan = protocol.screening.value();
  const Staircase& staircase = protocol.staircases.at(plan.staircase);
  for (const Factor::Condition& condition : plan.copies.per.value().conditions) {
    const Track& track = schedule.staircase(plan.copies.name_for(plan.staircase, condition.name));
    std::vector<CurvePoint> points = dynamic_cast<const QuestPlus&>(track.procedure()).curve();
    for (CurvePoint& point : points) point.level = staircase.scale->value_of(point.level);
    curves_.push_back({condition.name, points});
  }
  screening_ =
      screen(std::ranges::find(curves_, plan.easier, &Curve::condition)->points,
             std::ranges::find(curves_, plan.harder, &Curve::condition)->points, plan.rule);
}

std::optional<double> ScreeningReport::proposal() const {
  if (!screening_.proposal) return std::nullopt;
  return curves_.front().points[*screening_.proposal].level;
}

Decision ScreeningReport::decision(Decision::By by, std::optional<double> level) const {
  Json json;
  for (const Curve& curve : curves_) {
    for (const CurvePoint& point : curve.points) {
      json[curve.condition].push_back(
          {{"level", point.level}, {"mean", point.mean}, {"sd", point.sd}});
    }
  }
  return {.by = by, .level = level, .proposal = proposal(), .curves = json.dump()};
}

std::string ScreeningReport::plot() const {
  constexpr std::size_t most_columns = 64;
  constexpr double row_height = 0.02;
  const std::vector<CurvePoint>& axis = curves_.front().points;
  const std::size_t columns = std::min(axis.size(), most_columns);
  const auto level_at = [&](std::size_t column) {
    return column * (axis.size() - 1) / (columns - 1);
  };

  std::map<long, std::string, std::greater<>> rows;
  std::string suitable;
  std::string labels;
  for (std::size_t column = 0; column < columns; ++column) {
    const std::size_t level = level_at(column);
    for (const Curve& curve : curves_) {
      std::string& row = rows[std::lround(curve.points[level].mean / row_height)];
      row.resize(columns, ' ');
      row[column] = row[column] == ' ' ? curve.condition.front() : '*';
    }
    suitable += screening_.suitable[level] ? '=' : '-';
    if (column % 10 == 0) labels += fmt::format("{:<10.2g}", axis[level].level);
  }
  std::string text;
  for (long row = rows.begin()->first; row >= rows.rbegin()->first; --row) {
    text +=
        trimmed(fmt::format("{:.2f} |{}", static_cast<double>(row) * row_height, rows[row])) + '\n';
  }
  return text + fmt::format("     +{}\n      {}  {}\n", suitable, trimmed(labels), level_name_);
}

std::string ScreeningReport::text() const {
  std::string text = "Screening: accuracy by " + std::string(level_name_) + " (";
  for (const Curve& curve : curves_)
    text += fmt::format("{} {}, ", curve.condition.front(), curve.condition);
  text += "* several, = suitable)\n\n" + plot() + '\n';
  return text + accuracies() + '\n' + verdict();
}

std::string ScreeningReport::accuracies() const {
  const std::size_t level = screening_.proposal.value_or(screening_.suitable.size() - 1);
  std::string text = fmt::format("At {:.4g} (mean ± SD):", curves_.front().points[level].level);
  for (const Curve& curve : curves_) {
    text += fmt::format("  {} {:.3f} ± {:.3f}", curve.condition, curve.points[level].mean,
                        curve.points[level].sd);
  }
  return text;
}

Plate ScreeningReport::plate() const {
  Chart chart{"", "",
              Chart::Axis{.label = std::string(level_name_),
                          .logarithmic = curves_.front().points.front().level > 0},
              Chart::Axis{"proportion correct"}};
  for (const Curve& curve : curves_) {
    Chart::Series series{curve.condition, Chart::Series::Kind::curve,
                         static_cast<int>(chart.series.size())};
    for (const auto& [level, mean, sd] : curve.points)
      series.points.push_back({level, {mean, mean - sd, mean + sd}});
    chart.series.push_back(series);
  }
  if (const std::optional<double> level = proposal())
    chart.series.push_back({"proposed",
                            Chart::Series::Kind::dashed,
                            Chart::Series::black,
                            {{*level, exactly(0.5)}, {*level, exactly(0.85)}}});
  return {"screening",
          "Screening",
          verdict() + ' ' + accuracies() + ". Bands are one SD to each side.",
          {chart}};
}

std::string ScreeningReport::verdict() const {
  if (const std::optional<double> proposed = proposal()) {
    return fmt::format("Proposed: {} {:.4g}.", level_name_, *proposed);
  }
  return fmt::format("Proposed: not eligible, as no {} is suitable.", level_name_);
}

Decision ask_for_decision(const ScreeningReport& report, const Protocol& protocol,
                          Experimenter& experimenter) {
  const std::string_view name = protocol.kind->level_name;
  const double ceiling = protocol.paradigm->ceiling();
  while (true) {
    const std::string answer = experimenter.ask(
        {"--accept-screening", fmt::format("Type 'yes' to accept, or a {} to use instead{}:", name,
                                           report.proposal() ? ", or 'ineligible'" : "")});
    if (is_yes(answer)) return report.decision(Decision::By::screening, report.proposal());
    if (lower_case(answer) == "ineligible")
      return report.decision(Decision::By::experimenter, std::nullopt);
    if (const std::optional<double> level = number_from(answer); level > 0 && level <= ceiling) {
      return report.decision(Decision::By::experimenter, level);
    }
    experimenter.tell(fmt::format("A {} is a number above 0 and up to {:.3g}.", name, ceiling));
  }
}

}  // namespace limen
