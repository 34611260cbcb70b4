#include "app/commands/dot_reports.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/output.h"
#include "app/commands/setup.h"
#include "app/data/dot_summary.h"
#include "app/fitting/threads.h"
#include "app/store/database.h"
#include "paradigms/dots/observer.h"
#include "paradigms/dots/paradigm.h"
#include "paradigms/dots/prediction.h"

namespace limen {
namespace {

using Cells = std::vector<std::string>;

/// Measures by condition, for JSON and for a table.
class Listing {
 public:
  Listing(std::string caption, Cells measures)
      : caption_(std::move(caption)), measures_(std::move(measures)) {}

  void add(const Values& condition, const Json& fields, Cells cells) {
    Json entry;
    for (const std::string_view column : columns()) {
      const auto value = condition.find(column);
      if (value != condition.end()) entry[std::string(column)] = json_from(value->second);
    }
    entry.update(fields);
    json_.push_back(entry);
    rows_.emplace_back(condition, std::move(cells));
  }

  [[nodiscard]] const Json& json() const { return json_; }

  void print() const {
    if (rows_.empty()) return;
    std::vector<Cells> lines(rows_.size() + 1);
    for (const std::string_view column : columns()) {
      if (std::ranges::none_of(rows_, [&](const auto& row) { return row.first.contains(column); }))
        continue;
      lines.front().emplace_back(column);
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        const auto value = rows_[row].first.find(column);
        lines[row + 1].push_back(value != rows_[row].first.end() ? text_of(value->second) : "-");
      }
    }
    lines.front().insert(lines.front().end(), measures_.begin(), measures_.end());
    for (std::size_t row = 0; row < rows_.size(); ++row)
      std::ranges::copy(rows_[row].second, std::back_inserter(lines[row + 1]));
    fmt::print("\n{}\n\n{}", caption_, table(std::string(lines.front().size(), 'r') + 'l', lines));
  }

 private:
  static Names columns() {
    Names names{"observer"};
    names.insert(names.end(), dots::condition_columns.begin(), dots::condition_columns.end());
    return names;
  }

  std::string caption_;
  Cells measures_;
  Json json_ = Json::array();
  std::vector<std::pair<Values, Cells>> rows_;
};

constexpr const char* all_targets_caption = "Dim and bright targets together";

/// It has no meaning where deviations are pooled.
std::optional<double> number_tracked(const Values& condition, double accuracy) {
  if (!condition.contains("deviation")) return std::nullopt;
  return tracking::effective_number_tracked(accuracy, int_of(condition.at("set_size")),
                                            int_of(condition.at("deviating")));
}

Json or_null(std::optional<double> number) { return json_from(value_or_null(number)); }

std::string or_dash(std::optional<double> number, int decimals) {
  return number ? fixed(*number, decimals) : "-";
}

Listing list(std::string caption, const dots::Predictions::Accuracies& accuracies) {
  Listing listing(std::move(caption), {"correct", "SE", "tracked"});
  for (const auto& [condition, accuracy] : accuracies) {
    const std::optional<double> tracked = number_tracked(condition, accuracy.p);
    listing.add(condition,
                {{"p_correct", accuracy.p},
                 {"standard_error", accuracy.standard_error},
                 {"effective_number", or_null(tracked)}},
                {fixed(accuracy.p, 3), fixed(accuracy.standard_error, 4), or_dash(tracked, 2)});
  }
  return listing;
}

Listing list(std::string caption, const std::vector<DotSummary::Condition>& conditions) {
  Listing listing(std::move(caption), {"trials", "accuracy", "95% interval", "tracked", "RT (s)"});
  for (const auto& [condition, trials, accuracy, rt] : conditions) {
    const std::optional<double> tracked = number_tracked(condition, accuracy.median);
    Json fields{{"trials", trials},
                {"accuracy", accuracy.median},
                {"accuracy_low", accuracy.low},
                {"accuracy_high", accuracy.high},
                {"effective_number", or_null(tracked)},
                {"rt", or_null(rt)}};
    if (!condition.contains("deviation")) fields["deviation"] = nullptr;
    listing.add(condition, fields,
                {std::to_string(trials), fixed(accuracy.median, 3),
                 fmt::format("[{:.3f}, {:.3f}]", accuracy.low, accuracy.high), or_dash(tracked, 2),
                 or_dash(rt, 3)});
  }
  return listing;
}

Listing list(const std::vector<DotSummary::Threshold>& thresholds) {
  Listing listing("Thresholds: the deviation at 84.1% correct, in degrees",
                  {"trials", "threshold", "95% interval"});
  for (auto [observer, condition, trials, found] : thresholds) {
    condition["observer"] = observer;
    if (!found.deviation) {
      listing.add(condition,
                  {{"trials", trials},
                   {"threshold", nullptr},
                   {"low", nullptr},
                   {"high", nullptr},
                   {"cause", found.cause}},
                  {std::to_string(trials), "-", "-", "not fixed: " + std::string(found.cause)});
      continue;
    }
    const auto [median, low, high] = *found.deviation;
    listing.add(
        condition, {{"trials", trials}, {"threshold", median}, {"low", low}, {"high", high}},
        {std::to_string(trials), fixed(median, 2), fmt::format("[{:.2f}, {:.2f}]", low, high)});
  }
  return listing;
}

std::vector<std::string> notes_on(const tracking::Model& model, const dots::Conditions& block) {
  if (!model.has_rule || !block.cases.front().has_distractors) return {};
  return {
      "The paper gives no rule for turning distractors. This observer takes them to go straight."};
}

}  // namespace

void predict_dots(const PredictOptions& options, const Protocol& protocol) {
  refuse_options("dot", {{"--contrast", options.contrast.has_value()}});
  const std::optional<Setting> given = parameters_from(options);
  const tracking::Observer observer =
      dots::read_observer(*dots::design_of(protocol), Setting::of_option("--model", options.model),
                          given ? &*given : nullptr);
  std::vector<double> deviations;
  for (const std::string& text : options.deviations)
    deviations.push_back(dots::read_deviation(
        Setting::of_option("--deviation", number_from(text) ? text + " deg" : text)));
  const std::string& name = protocol.main_block().name;
  const dots::Conditions block = dots::steady_conditions(Setting::parse(protocol.source), name);
  tracking::Precision precision{.seed = options.seed};
  precision.standard_error = options.precision.value_or(precision.standard_error);
  dots::Predictions found;
  with_threads(options.threads,
               [&] { found = dots::predict(observer, block, deviations, precision); });

  const Listing conditions =
      list(fmt::format("Expected in {} blocks, with the effective number of dots tracked", name),
           found.conditions);
  const Listing all_targets = list(all_targets_caption, found.all_targets);
  Listing thresholds("The deviation at 84.1% correct, in degrees", {"threshold"});
  for (const auto& [condition, threshold] : found.thresholds)
    thresholds.add(condition, {{"threshold", or_null(threshold)}},
                   {threshold ? fixed(*threshold, 2) : "never"});
  const std::vector<std::string> notes = notes_on(*observer.model, block);
  if (options.json) {
    return print_json({{"model", dots::describe(observer)},
                       {"block", name},
                       {"conditions", conditions.json()},
                       {"all_targets", all_targets.json()},
                       {"thresholds", thresholds.json()},
                       {"notes", notes}});
  }
  fmt::print("{}\n", dots::describe(observer));
  conditions.print();
  all_targets.print();
  thresholds.print();
  for (const std::string& note : notes) fmt::print("\n{}\n", note);
}

void summarise_dots(const DataOptions& options) {
  DotReading reading = dot_reading_from(options);
  reading.drop_missing = true;
  const DotData data = read_dot_data(options.data, reading);
  const DotSummary summary = summarise(data);
  const Listing conditions = list(
      data.observers.size() > 1 ? "Means over observers, with the effective number of dots tracked"
                                : "Accuracy, with the effective number of dots tracked",
      summary.conditions);
  const Listing all_targets = list(all_targets_caption, summary.all_targets);
  const Listing thresholds = list(summary.thresholds);
  if (options.json) {
    Json observers = Json::array();
    for (const auto& [id, own] : summary.observers)
      observers.push_back({{"observer", id}, {"conditions", list("", own).json()}});
    return print_json({{"kind", data.kind.empty() ? Json() : Json(data.kind)},
                       {"block", data.block.empty() ? Json() : Json(data.block)},
                       {"conditions", conditions.json()},
                       {"all_targets", all_targets.json()},
                       {"thresholds", thresholds.json()},
                       {"observers", observers},
                       {"timing", json_from(summary.timing)},
                       {"notes", data.notes}});
  }
  if (data.observers.empty()) {
    fmt::print("There are no {} trials yet.\n", data.block);
  } else {
    fmt::print("{}{}\n", counted(data.observers.size(), trimmed(data.kind + " observer")),
               data.block.empty() ? "" : ", " + data.block + " blocks");
    conditions.print();
    all_targets.print();
    thresholds.print();
    if (!data.kind.empty() || !data.notes.empty()) fmt::print("\n");
    if (!data.kind.empty()) print_timing(summary.timing);
  }
  for (const std::string& note : data.notes) fmt::print("{}\n", note);
}

}  // namespace limen
