#include "app/data/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/paradigm_verbs.h"
#include "app/commands/printing/summary_output.h"
#include "app/commands/setup.h"
#include "app/store/database.h"

namespace limen {
namespace {

Json as_json(const std::vector<Summary::Condition>& conditions) {
  Json list = Json::array();
  for (const Summary::Condition& condition : conditions) {
    Json entry{{"cue", json_from(condition.cue)}, {"trials", condition.trials}};
    for (const auto& [name, member] : measures) {
      entry[name] = json_from(value_or_null((condition.*member).value()));
      entry[name + std::string("_se")] =
          json_from(value_or_null((condition.*member).standard_error()));
    }
    list.push_back(entry);
  }
  return list;
}

Json as_json(const Summary& summary) {
  Json observers = Json::array();
  for (const Summary::Observer& observer : summary.observers) {
    observers.push_back({{"observer", observer.id},
                         {"contrast", json_from(value_or_null(observer.contrast))},
                         {"in_group", observer.in_group},
                         {"conditions", as_json(observer.conditions)}});
  }
  return {{"kind", text_or_null(summary.kind)},
          {"block", text_or_null(summary.block)},
          {"conditions", as_json(summary.conditions)},
          {"observers", observers},
          {"tests", json_from(summary.tests)},
          {"timing", json_from(summary.timing)},
          {"notes", summary.notes}};
}

std::string cue_text(const Value& cue) { return cue == Value{} ? "none" : text_of(cue); }

std::string mean_text(const Mean& mean, int decimals) {
  const std::optional<double> value = mean.value();
  const std::optional<double> error = mean.standard_error();
  if (!value) return "-";
  return fmt::format("{:.{}f}", *value, decimals) +
         (error ? fmt::format(" ± {:.{}f}", *error, decimals) : "");
}

void print_conditions(const Summary& summary) {
  const auto observers = std::ranges::count(summary.observers, true, &Summary::Observer::in_group);
  std::vector<std::vector<std::string>> rows{
      {summary.block.empty() ? "difficulty" : "cue", "trials", "accuracy", "confidence", "RT (s)"}};
  for (const Summary::Condition& condition : summary.conditions) {
    rows.push_back({cue_text(condition.cue), std::to_string(condition.trials),
                    mean_text(condition.accuracy, 3), mean_text(condition.confidence, 2),
                    mean_text(condition.rt, 3)});
  }
  fmt::print("{}{}\n\n{}", observers_text(observers, summary.kind, summary.block),
             observers > 1 ? ": means over observers ± standard error" : "", table("lrrrr", rows));
}

void print_observers(const Summary& summary) {
  std::vector<std::vector<std::string>> rows{{"observer", "contrast", "trials"}};
  for (const Summary::Condition& group : summary.conditions)
    rows.front().push_back(cue_text(group.cue));
  for (const Summary::Observer& observer : summary.observers) {
    int trials = 0;
    for (const Summary::Condition& own : observer.conditions) trials += own.trials;
    std::vector<std::string> row{
        observer.id, observer.contrast ? fmt::format("{:.4g}", *observer.contrast) : "-",
        std::to_string(trials)};
    for (const Summary::Condition& group : summary.conditions) {
      const auto own = std::ranges::find(observer.conditions, group.cue, &Summary::Condition::cue);
      row.push_back(own == observer.conditions.end()
                        ? "-"
                        : fmt::format("{:.3f}", own->accuracy.value().value_or(0)));
    }
    rows.push_back(row);
  }
  fmt::print("\nAccuracy by observer\n\n{}",
             table("l" + std::string(rows.front().size() - 1, 'r'), rows));
}

}  // namespace

void summary(const DataOptions& options) {
  if (is_by_condition(options)) return summarise_conditions(options);
  if (is_of_dots(options)) return summarise_dots(options);
  const Summary result = summarise(
      read_responses(options.data, {Reading::Purpose::summary, options.columns, options.where}),
      selection_from(options));
  if (options.json) return print_json(as_json(result));
  if (result.observers.empty()) {
    fmt::print("There are no {} trials yet.\n", result.block);
  } else {
    print_conditions(result);
    print_tests(result.tests);
    print_observers(result);
    if (!result.kind.empty() || !result.notes.empty()) fmt::print("\n");
    if (!result.kind.empty()) print_timing(result.timing);
  }
  for (const std::string& note : result.notes) fmt::print("{}\n", note);
}

}  // namespace limen
