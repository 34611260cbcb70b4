#include "app/data/summary.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "paradigms/input/text.h"

namespace limen {
namespace {

Summary::Condition& condition_for(std::vector<Summary::Condition>& conditions, const Value& cue) {
  const auto place =
      std::ranges::lower_bound(conditions, cue, cue_before, &Summary::Condition::cue);
  return place != conditions.end() && place->cue == cue ? *place : *conditions.insert(place, {cue});
}

void add_observer(Summary& summary, const TrialGroup& group) {
  Summary::Observer observer{group.observer, group.contrast, group.usual};
  for (const TrialRow* trial : group.trials) {
    if (!trial->correct) continue;
    Summary::Condition& condition = condition_for(observer.conditions, trial->cue);
    ++condition.trials;
    condition.accuracy.add(*trial->correct ? 1 : 0);
    condition.confidence.add(trial->confidence);
    condition.rt.add(trial->rt);
    if (group.usual) summary.timing.add(trial->timing_ok, 1);
  }
  if (!observer.conditions.empty()) summary.observers.push_back(observer);
  if (!group.usual) return;
  for (const Summary::Condition& own : observer.conditions) {
    Summary::Condition& all = condition_for(summary.conditions, own.cue);
    all.trials += own.trials;
    for (const auto& [name, member] : measures) (all.*member).add((own.*member).value());
  }
}

void add_tests(Summary& summary, const char* measure, Mean Summary::Condition::*member) {
  std::vector<std::vector<double>> rows;
  for (const Summary::Observer& observer : summary.observers) {
    if (!observer.in_group) continue;
    std::vector<double>& row = rows.emplace_back();
    for (const Summary::Condition& own : observer.conditions) {
      if (const std::optional<double> mean = (own.*member).value()) row.push_back(*mean);
    }
  }
  std::vector<Value> cues(summary.conditions.size());
  std::ranges::transform(summary.conditions, cues.begin(), &Summary::Condition::cue);
  if (const auto tests = test_conditions(measure, cues, rows, summary.notes))
    summary.tests.push_back(*tests);
}

void note_gaps(Summary& summary, const Responses& responses) {
  std::size_t unanswered = 0;
  std::size_t incomplete = 0;
  std::set<double> ratings;
  for (const TrialRow& row : responses.rows) {
    if (row.confidence && row.block_name.empty()) ratings.insert(*row.confidence);
    if (!row.correct) {
      ++unanswered;
    } else if (row.block_name.empty() &&
               ((!row.confidence && responses.columns.contains("confidence")) ||
                (!row.rt && responses.columns.contains("rt")))) {
      ++incomplete;
    }
  }
  // Codes for a missing rating, such as 99 or -1, show here.
  if (!ratings.empty())
    summary.notes.push_back(
        fmt::format("Confidence runs from {:g} to {:g}.", *ratings.begin(), *ratings.rbegin()));
  if (unanswered > 0)
    summary.notes.push_back(fmt::format("Left out {} whose stimulus or response is missing.",
                                        counted(unanswered, "trial")));
  if (incomplete > 0)
    summary.notes.push_back(
        fmt::format("Confidence or response time is missing in {}.", counted(incomplete, "trial")));
  for (const Mixture& mixture : responses.mixtures) {
    summary.notes.push_back(
        fmt::format("The values of column {}, such as {} and {}, are pooled (see --where).",
                    mixture.column, mixture.first, mixture.second));
  }
}

}  // namespace

Summary summarise(const Responses& responses, const Selection& selection) {
  const Selected selected = select(responses, selection);
  Summary summary{.kind = responses.kind, .block = selected.block, .notes = selected.notes};
  note_gaps(summary, responses);
  for (const TrialGroup& group : selected.groups) add_observer(summary, group);
  for (const auto& [name, member] : measures) add_tests(summary, name, member);
  return summary;
}

}  // namespace limen
