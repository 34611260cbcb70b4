#include "app/report/comparison.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "analysis/statistics/mean.h"

namespace limen {
namespace {

using Kind = Chart::Series::Kind;

Plate gains_by_observer(const FitGrid& grid) {
  Chart chart{"", "", Chart::Axis{"observer"},
              Chart::Axis{"gain in LOO over " + grid.name(0) + " (nats)"}};
  for (std::size_t observer = 0; observer < grid.observers(); ++observer)
    chart.x.names.push_back(grid.jobs[observer * grid.models].observer);
  for (std::size_t model = 1; model < grid.models; ++model) {
    Chart::Series series{grid.name(model), Kind::points, static_cast<int>(model)};
    const double aside =
        0.7 * (static_cast<double>(model) / static_cast<double>(grid.models) - 0.5);
    for (std::size_t observer = 0; observer < grid.observers(); ++observer) {
      const FitSummary& own = grid.at(observer, model);
      const FitSummary& base = grid.at(observer, 0);
      series.points.push_back({static_cast<double>(observer) + aside, gain(own.scores, base.scores),
                               0.85, own.diagnostics.pass() && base.diagnostics.pass() ? "" : "?"});
    }
    chart.series.push_back(series);
  }
  chart.add_reference(0);
  return {"loo-by-observer",
          "Model comparison for each observer",
          "The gain in leave-one-out log likelihood, with its 95% interval across trials. Higher "
          "is better. A question mark is on any that rests on an unconverged fit.",
          {chart}};
}

void add_pairs(ReportContent& content, const FitGrid& grid) {
  const std::string method =
      grid.observers() > 1
          ? "The mean over observers of the gain in leave-one-out log likelihood, with its 95% "
            "interval by "
            "bootstrap across them."
          : "The gain in leave-one-out log likelihood, with its 95% interval across trials.";
  Plate plate{"loo-pairs", "Model comparison for all pairs",
              method + " Above 0, the model in the legend is the better."};
  ReportContent::Table table{"Comparison", method, {{"model", "against", "gain", "95% interval"}}};
  for (std::size_t against = 0; against < grid.models; ++against) {
    Chart chart{"against " + grid.name(against), grid.doubt(against), Chart::Axis{"model"},
                Chart::Axis{"gain in LOO (nats)"}};
    for (std::size_t model = 0; model < grid.models; ++model) {
      chart.series.push_back({grid.name(model), Kind::points, static_cast<int>(model)});
      chart.x.names.push_back(grid.name(model));
      if (model == against) continue;
      const Estimate found = grid.comparison(model, against);
      chart.series.back().points.push_back({static_cast<double>(model), found, 1.2});
      const bool doubtful = !(grid.doubt(model) + grid.doubt(against)).empty();
      if (model > against) {
        table.rows.push_back({grid.name(model), grid.name(against),
                              fmt::format("{:.1f}", found.median),
                              fmt::format("{:.1f} to {:.1f}{}", found.low, found.high,
                                          doubtful ? " (not converged)" : "")});
      }
    }
    chart.add_reference(0);
    plate.charts.push_back(chart);
  }
  content.models.push_back(plate);
  content.results.push_back(table);
}

ReportContent::Table parameter_table(const FitGrid& grid) {
  ReportContent::Table table{"Parameters",
                             grid.observers() > 1
                                 ? "The mean (and SD) over observers of the posterior means."
                                 : "Posterior means (and SDs).",
                             {{"parameter"}}};
  for (std::size_t model = 0; model < grid.models; ++model)
    table.rows.front().push_back(grid.name(model) +
                                 (grid.doubt(model).empty() ? "" : " (" + grid.doubt(model) + ")"));
  std::map<std::string, std::vector<Mean>> means;
  for (std::size_t job = 0; grid.models > 0 && job < grid.jobs.size(); ++job) {
    for (std::size_t index = 0; index < grid.jobs[job].parameters.size(); ++index) {
      const Job::Parameter& parameter = grid.jobs[job].parameters[index];
      if (!parameter.informed) continue;
      if (means.try_emplace(parameter.name, grid.models).second)
        table.rows.emplace_back(grid.models + 1).front() = parameter.name;
      const Marginal& found = grid.fits[job].parameters[index];
      Mean& mean = means[parameter.name][job % grid.models];
      mean.add(found.mean);
      auto& row = *std::ranges::find(table.rows, parameter.name,
                                     [](const auto& cells) { return cells.front(); });
      row[job % grid.models + 1] = fmt::format("{:.3g} ({:.2g})", mean.value().value(),
                                               grid.observers() > 1 ? mean.sd() : found.sd);
    }
  }
  return table;
}

}  // namespace

void add_comparison(ReportContent& content, const FitGrid& grid) {
  if (grid.models > 1 && grid.observers() > 1) content.models.push_back(gains_by_observer(grid));
  if (grid.models > 1) add_pairs(content, grid);
  content.results.push_back(parameter_table(grid));
}

Plate recovery_plate(const Source& recovery) try {
  const Json json = Json::parse(recovery.text);
  Chart chart{"",
              "",
              Chart::Axis{"model with the best LOO"},
              Chart::Axis{"true model"},
              {{"", Kind::points, 0}}};
  const auto place_of = [&](const std::string& model) {
    std::vector<std::string>& names = chart.x.names;
    if (std::ranges::count(names, model) == 0) names.push_back(model);
    return static_cast<double>(std::ranges::find(names, model) - names.begin());
  };
  const int observers = json.at("observers");
  for (const Json& cell : json.at("confusion")) {
    const int wins = cell.at("observers");
    const double truth = place_of(cell.at("model"));
    chart.series[0].points.push_back(
        {place_of(cell.at("best")), exactly(truth),
         4 * std::sqrt(std::clamp(1.0 * wins / std::max(1, observers), 0.0, 1.0)),
         std::to_string(wins)});
  }
  chart.y.names = chart.x.names;
  return {"recovery",
          "Model recovery",
          fmt::format("Of {} simulated from each model, how many each model fitted best.",
                      counted(observers, "observer")),
          {chart}};
} catch (const Json::exception&) {
  throw InputError({recovery.name}, "this is not a model recovery",
                   "Save what 'limen recover --json' prints, and give that");
}

}  // namespace limen
