#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/commands/paradigm_verbs.h"
#include "app/commands/printing/summary_output.h"
#include "app/commands/setup.h"
#include "app/data/cells.h"
#include "app/data/condition_statistics.h"

namespace limen {
namespace {

using Condition = ConditionData::Condition;

/// Of all the observers, or of one.
Json conditions_json(const ConditionData& data, const std::vector<Statistic>& statistics,
                     const std::string* observer) {
  Json list = Json::array();
  for (const Condition& condition : data.conditions) {
    if (observer != nullptr && !condition.observers.contains(*observer)) continue;
    Json entry{{"levels", Json::object()},
               {"trials", observer != nullptr ? condition.observers.at(*observer).trials
                                              : condition.trials()}};
    for (std::size_t column = 0; column < data.by.size(); ++column) {
      const std::string& text = condition.levels[column];
      const Value value = condition_from(text);
      entry["levels"][data.by[column].name] =
          text_of(value) == text ? json_from(value) : Json(text);
    }
    for (const Statistic& statistic : statistics) {
      const auto found =
          observer != nullptr ? statistic.of(condition, *observer) : statistic.of(condition);
      entry[statistic.name] =
          found ? Json{{"value", found->median}, {"low", found->low}, {"high", found->high}}
                : Json();
    }
    list.push_back(entry);
  }
  return list;
}

/// Enough for three figures in the largest.
int decimals_for(const Statistic& statistic, const ConditionData& data) {
  double largest = 1e-6;
  for (const Condition& condition : data.conditions) {
    if (const auto found = statistic.of(condition))
      largest = std::max({largest, std::abs(found->low), std::abs(found->high)});
  }
  return std::max(0, 3 - static_cast<int>(std::ceil(std::log10(largest))));
}

/// Too few trials give no interval.
std::string estimate_text(const Estimate& estimate, int decimals) {
  return fixed(estimate.median, decimals) +
         (estimate.low < estimate.high ? fmt::format(" [{}, {}]", fixed(estimate.low, decimals),
                                                     fixed(estimate.high, decimals))
                                       : "");
}

void print_conditions(const ConditionData& data, const std::vector<Statistic>& statistics) {
  std::vector<std::vector<std::string>> rows(1);
  for (const ConditionData::Column& column : data.by) rows[0].push_back(column.label);
  rows[0].emplace_back("trials");
  for (const Condition& condition : data.conditions)
    rows.emplace_back(condition.levels).push_back(std::to_string(condition.trials()));
  for (const Statistic& statistic : statistics) {
    rows[0].push_back(statistic.label);
    const int decimals = decimals_for(statistic, data);
    for (std::size_t index = 0; index < data.conditions.size(); ++index) {
      const std::optional<Estimate> found = statistic.of(data.conditions[index]);
      rows[index + 1].push_back(found ? estimate_text(*found, decimals) : "-");
    }
  }
  fmt::print(
      "{}: {}[95% interval]\n\n{}", observers_text(data.observers.size(), data.kind, data.block),
      data.observers.size() > 1 ? "means over observers " : "estimates ",
      table(std::string(data.by.size(), 'l') + std::string(1 + statistics.size(), 'r'), rows));
}

}  // namespace

void summarise_conditions(const DataOptions& options) {
  ConditionData data =
      read_condition_data(trial_tables_from(options), condition_reading_from(options));
  const std::vector<Statistic> statistics = statistics_for(data);
  const std::vector<ConditionTests> tests = tests_of(data, data.notes);
  if (options.json) {
    Json observers = Json::array();
    for (const std::string& id : data.observers)
      observers.push_back(
          {{"observer", id}, {"conditions", conditions_json(data, statistics, &id)}});
    return print_json({{"kind", text_or_null(data.kind)},
                       {"block", text_or_null(data.block)},
                       {"conditions", conditions_json(data, statistics, nullptr)},
                       {"observers", observers},
                       {"tests", json_from(tests)},
                       {"timing", json_from(data.timing)},
                       {"notes", data.notes}});
  }
  if (data.observers.empty()) {
    fmt::print("There are no {} trials yet.\n", data.block);
  } else {
    print_conditions(data, statistics);
    print_tests(tests);
    fmt::print("\n");
    const auto has = [&](const char* name) {
      return std::ranges::count(statistics, name, &Statistic::name) > 0;
    };
    if (has("rt") && has("accuracy")) fmt::print("Response times are of correct answers.\n");
    if (data.has_staircases)
      fmt::print("Staircases set the difficulty. For thresholds, use 'limen psychometric'.\n");
    if (!data.kind.empty()) print_timing(data.timing);
  }
  for (const std::string& note : data.notes) fmt::print("{}\n", note);
}

}  // namespace limen
