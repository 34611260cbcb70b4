#include "app/data/summary.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "paradigms/gabor/design.h"
#include "paradigms/protocol.h"

namespace limen {
namespace {

using Trials = std::vector<const TrialRow*>;

/// Valid, neutral, invalid; numbers ascending; then other text.
auto cue_rank(const Value& cue) {
  const auto* text = std::get_if<std::string>(&cue);
  const auto* known =
      text != nullptr ? std::ranges::find(gabor::cue_names, *text) : gabor::cue_names.end();
  return std::tuple{known, text != nullptr, number_of(cue), text != nullptr ? *text : ""};
}

Summary::Condition& condition_for(std::vector<Summary::Condition>& conditions, const Value& cue) {
  const auto rank = [](const Summary::Condition& condition) { return cue_rank(condition.cue); };
  const auto place = std::ranges::lower_bound(conditions, cue_rank(cue), {}, rank);
  return place != conditions.end() && place->cue == cue ? *place : *conditions.insert(place, {cue});
}

/// Settles which block is meant, and notes the others.
std::string choose_block(const Responses& responses, const Selection& selection,
                         std::vector<std::string>& notes) {
  std::map<std::string, Mean> accuracy;
  for (const TrialRow& row : responses.rows) accuracy[row.block_name].add(row.correct ? 1 : 0);
  Names names;
  for (const auto& [name, mean] : accuracy) names.push_back(name);
  if (selection.block && !accuracy.contains(lower_case(*selection.block))) {
    throw InputError({"--block"},
                     fmt::format("no trial is in a block named '{}'", *selection.block),
                     names.empty() || names.front().empty() ? "Leave the option out"
                                                            : suggestion(*selection.block, names));
  }
  std::erase(names, practice_block);
  const bool no_choice =
      names.size() == 1 && names.front() != "training" && names.front() != "staircase";
  std::string block =
      lower_case(selection.block.value_or(no_choice ? std::string(names.front()) : "test"));
  for (const auto& [name, mean] : accuracy) {
    if (name == block) continue;
    notes.push_back(fmt::format("Left out {}, {:.1f}% correct (see --block {}).",
                                counted(mean.count(), name + " trial"),
                                100 * mean.value().value_or(0), name));
  }
  return block;
}

void add_observer(Summary& summary, const std::map<std::optional<double>, Trials>& by_contrast) {
  const auto size = [](const auto& entry) { return entry.second.size(); };
  const auto* usual = &*std::ranges::max_element(by_contrast, {}, size);
  for (const auto& entry : by_contrast) {
    const auto& [contrast, trials] = entry;
    Summary::Observer observer{trials.front()->observer, contrast, &entry == usual};
    for (const TrialRow* trial : trials) {
      Summary::Condition& condition = condition_for(observer.conditions, trial->cue);
      ++condition.trials;
      condition.accuracy.add(trial->correct ? 1 : 0);
      condition.confidence.add(trial->confidence);
      condition.rt.add(trial->rt);
      if (!observer.in_group) continue;
      ++(!trial->timing_ok   ? summary.unverified
         : *trial->timing_ok ? summary.on_time
                             : summary.late);
    }
    if (!observer.in_group) {
      summary.notes.push_back(fmt::format(
          "Left out of the means {} of {} at {}, as contrasts are never pooled (see --contrast).",
          counted(trials.size(), "trial"), observer.id,
          contrast ? fmt::format("contrast {:.4g}", *contrast) : "varying contrast"));
    }
    summary.observers.push_back(std::move(observer));
  }
}

}  // namespace

Summary summarise(const Responses& responses, const Selection& selection) {
  Summary summary{.kind = responses.kind, .notes = responses.notes};
  summary.block = choose_block(responses, selection, summary.notes);

  std::vector<std::string_view> order;
  std::map<std::string_view, std::map<std::optional<double>, Trials>> groups;
  std::size_t other_contrasts = 0;
  for (const TrialRow& row : responses.rows) {
    if (row.block_name != summary.block) continue;
    // To the four figures that summaries print.
    if (selection.contrast && std::abs(row.contrast.value_or(0) / *selection.contrast - 1) > 5e-4) {
      ++other_contrasts;
      continue;
    }
    const auto [group, fresh] = groups.try_emplace(row.observer);
    if (fresh) order.push_back(row.observer);
    group->second[row.contrast].push_back(&row);
  }
  if (other_contrasts > 0 && order.empty()) {
    throw InputError({"--contrast"}, "no trial has this contrast",
                     "Leave the option out to see those that were run");
  }
  if (other_contrasts > 0) {
    summary.notes.push_back(
        fmt::format("Left out {} at other contrasts.", counted(other_contrasts, "trial")));
  }
  for (const std::string_view id : order) add_observer(summary, groups[id]);

  for (const Summary::Observer& observer : summary.observers) {
    if (!observer.in_group) continue;
    for (const Summary::Condition& own : observer.conditions) {
      Summary::Condition& group = condition_for(summary.conditions, own.cue);
      group.trials += own.trials;
      group.accuracy.add(own.accuracy.value());
      group.confidence.add(own.confidence.value());
      group.rt.add(own.rt.value());
    }
  }
  return summary;
}

}  // namespace limen
