#include <fmt/core.h>

#include "app/commands/paradigm_verbs.h"
#include "app/commands/printing/dot_listing.h"
#include "app/commands/printing/summary_output.h"
#include "app/commands/setup.h"
#include "app/data/dot_summary.h"
#include "app/data/tracking_data.h"

namespace limen {
namespace {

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

}  // namespace

void summarise_dots(const DataOptions& options) {
  DotReading reading = dot_reading_from(options);
  reading.drop_missing = true;
  reading.pool = true;
  const DotData data = read_dot_data(options.data, reading);
  // The rows must be of the design that they are said to have.
  if (!options.protocols.empty()) static_cast<void>(tracking_data(data, {}));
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
    return print_json({{"kind", text_or_null(data.kind)},
                       {"block", text_or_null(data.block)},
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
    fmt::print("{}\n", observers_text(data.observers.size(), data.kind, data.block));
    conditions.print();
    all_targets.print();
    thresholds.print();
    if (!data.kind.empty() || !data.notes.empty()) fmt::print("\n");
    if (!data.kind.empty()) print_timing(summary.timing);
  }
  for (const std::string& note : data.notes) fmt::print("{}\n", note);
}

}  // namespace limen
