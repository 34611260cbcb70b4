#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/models/fitting.h"
#include "app/commands/printing/output.h"
#include "app/commands/setup.h"
#include "app/fitting/batch.h"
#include "app/fitting/recovery.h"
#include "app/store/database.h"
#include "paradigms/dots/paradigm.h"

namespace limen {
namespace {

using Cells = std::vector<std::vector<std::string>>;

Json as_json(const std::vector<Recovery>& recoveries) {
  Json json{
      {"confusion", Json::array()}, {"comparisons", Json::array()}, {"parameters", Json::array()}};
  for (const Recovery& recovery : recoveries) {
    for (const Recovery::Rival& rival : recovery.rivals) {
      json["confusion"].push_back(
          {{"model", recovery.model}, {"best", rival.model}, {"observers", rival.wins}});
      if (rival.model == recovery.model) continue;
      json["comparisons"].push_back(
          {{"model", recovery.model},
           {"against", rival.model},
           {"gain_mean", rival.gain_mean},
           {"gain_sd", rival.gain_sd},
           {"observers_needed", json_from(value_or_null(rival.observers_needed))}});
    }
    for (const Recovery::Parameter& found : recovery.parameters) {
      json["parameters"].push_back({{"model", recovery.model},
                                    {"parameter", found.name},
                                    {"mean_truth", found.mean_truth},
                                    {"bias", found.bias},
                                    {"rmse", found.rms_error},
                                    {"correlation", json_from(value_or_null(found.correlation))},
                                    {"coverage", found.coverage}});
    }
  }
  return json;
}

void print_parameters(const Recovery& recovery) {
  Cells rows{{"", "mean truth", "bias", "RMSE", "r", "in 95% interval"}};
  for (const Recovery::Parameter& found : recovery.parameters) {
    rows.push_back({found.name, fixed(found.mean_truth, 3), fixed(found.bias, 3),
                    fixed(found.rms_error, 3),
                    found.correlation ? fixed(*found.correlation, 2) : "-",
                    fixed(100 * found.coverage, 0) + "%"});
  }
  fmt::print("\nParameters of {}: posterior means against true values\n\n{}", recovery.model,
             table("lrrrrr", rows));
}

void print_models(const std::vector<Recovery>& recoveries) {
  Cells confusion{{"true \\ best"}};
  Cells power{{"true", "against", "gain", "SD", "observers needed"}};
  for (const Recovery& recovery : recoveries) {
    confusion.front().emplace_back(recovery.model);
    std::vector<std::string>& row = confusion.emplace_back(1, std::string(recovery.model));
    for (const Recovery::Rival& rival : recovery.rivals) {
      row.push_back(std::to_string(rival.wins));
      if (rival.model == recovery.model) continue;
      power.push_back({std::string(recovery.model), std::string(rival.model),
                       fixed(rival.gain_mean, 1), fixed(rival.gain_sd, 1),
                       rival.observers_needed ? std::to_string(*rival.observers_needed)
                       : rival.gain_mean < loo_resolution
                           ? "no gain"
                           : fmt::format("over {}", most_observers)});
    }
  }
  fmt::print("\nObservers for whom each model had the best LOO\n\n{}",
             table("l" + std::string(recoveries.size(), 'r'), confusion));
  fmt::print(
      "\nThe true model's gain in LOO for each observer, and the observers needed to show "
      "it\n(paired t test at 5%, 80% power)\n\n{}",
      table("llrrr", power));
}

}  // namespace

void recover(const RecoverOptions& options) {
  const Protocol protocol =
      parse_protocol(find_protocol(options.protocol), choose_rig(options, false));
  require_built_in(protocol);
  const auto [jobs, models, truths] = protocol.kind->name == dots::paradigm_name
                                          ? tracking_recovery(options, protocol)
                                          : category_recovery(options, protocol);
  const std::vector<FitSummary> fits = fit_all(jobs, {options.threads});
  std::vector<Recovery> recoveries;
  for (std::size_t truth = 0, count = options.observers, each = count * models; truth < models;
       ++truth) {
    recoveries.push_back(assess_recovery(std::span(truths).subspan(truth * count, count),
                                         std::span(jobs).subspan(truth * each, each),
                                         std::span(fits).subspan(truth * each, each), truth));
  }

  const std::vector<std::string> warnings = warnings_of(jobs, fits);
  if (options.json) {
    Json json{{"observers", options.observers}, {"trials", fits.front().scores.size()}};
    json.update(as_json(recoveries));
    json["warnings"] = warnings;
    print_json(json);
  } else {
    fmt::print("{} observers simulated from each model, with {} each\n", options.observers,
               counted(fits.front().scores.size(), "trial"));
    for (const Recovery& recovery : recoveries) print_parameters(recovery);
    if (models > 1) print_models(recoveries);
  }
  print_warnings(warnings);
}

}  // namespace limen
