#include <fmt/core.h>

#include "analysis/parallel.h"
#include "app/commands/paradigm_verbs.h"
#include "app/commands/printing/dot_listing.h"
#include "app/commands/printing/output.h"
#include "app/commands/setup.h"
#include "paradigms/dots/paradigm.h"
#include "paradigms/dots/parameters.h"
#include "paradigms/dots/prediction.h"

namespace limen {
namespace {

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
  std::vector<std::string> notes;
  if (observer.model->has_rule && block.cases.front().has_distractors)
    notes.emplace_back(dots::distractor_note);
  if (!observer.model->has_sigma && !found.thresholds.empty())
    notes.emplace_back(
        "This observer sees any turn of an attended dot, so a threshold is 0 or is never reached.");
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

}  // namespace limen
