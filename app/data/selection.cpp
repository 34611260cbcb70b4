#include "app/data/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/statistics/mean.h"
#include "paradigms/gabor/design.h"
#include "paradigms/protocol.h"

namespace limen {
namespace {

using Trials = std::vector<const TrialRow*>;

auto cue_rank(const Value& cue) {
  const auto* text = std::get_if<std::string>(&cue);
  const auto* known =
      text != nullptr ? std::ranges::find(gabor::cue_names, *text) : gabor::cue_names.end();
  return std::tuple{known, text != nullptr, number_of(cue), text != nullptr ? *text : ""};
}

/// Settles which block is meant, and notes the others.
std::string choose_block(const Responses& responses, const Selection& selection,
                         std::vector<std::string>& notes) {
  std::map<std::string, Mean> accuracy;
  for (const TrialRow& row : responses.rows)
    accuracy[row.block_name].add(row.correct.value_or(false) ? 1 : 0);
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
  std::string block = lower_case(
      selection.block.value_or(no_choice ? std::string(names.front()) : std::string(test_block)));
  for (const auto& [name, mean] : accuracy) {
    if (name == block) continue;
    notes.push_back(fmt::format("Left out {}, {:.1f}% correct (see --block {}).",
                                counted(mean.count(), name + " trial"),
                                100 * mean.value().value_or(0), name));
  }
  return block;
}

/// Of two categories, and by three standard errors.
void note_if_below_chance(Selected& selected, const TrialGroup& group) {
  Mean accuracy;
  for (const TrialRow* row : group.trials) {
    if (row->category > 2) return;
    if (row->correct) accuracy.add(*row->correct ? 1 : 0);
  }
  if ((0.5 - accuracy.value().value_or(1)) * std::sqrt(accuracy.count()) < 1.5) return;
  selected.notes.push_back(fmt::format(
      "Observer {} is below chance, at {:.1f}% correct. Are the response keys reversed?",
      group.observer, 100 * accuracy.value().value_or(0)));
}

void add_observer(Selected& selected, const std::map<std::optional<double>, Trials>& by_contrast) {
  const auto usual = std::ranges::max_element(
      by_contrast, {}, [](const auto& entry) { return entry.second.size(); });
  for (const auto& [contrast, trials] : by_contrast) {
    const TrialGroup& group = selected.groups.emplace_back(
        TrialGroup{trials.front()->observer, contrast, contrast == usual->first, trials});
    if (group.usual) {
      note_if_below_chance(selected, group);
      continue;
    }
    selected.notes.push_back(
        fmt::format("Left out {} of {} at {}, as contrasts are never pooled (see --contrast).",
                    counted(trials.size(), "trial"), group.observer,
                    contrast ? fmt::format("contrast {:.4g}", *contrast) : "varying contrast"));
  }
}

}  // namespace

bool cue_before(const Value& a, const Value& b) { return cue_rank(a) < cue_rank(b); }

Selected select(const Responses& responses, const Selection& selection) {
  Selected selected{.notes = responses.notes};
  selected.block = choose_block(responses, selection, selected.notes);
  std::vector<std::string_view> order;
  std::map<std::string_view, std::map<std::optional<double>, Trials>> groups;
  std::size_t other_contrasts = 0;
  for (const TrialRow& row : responses.rows) {
    if (row.block_name != selected.block) continue;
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
    selected.notes.push_back(
        fmt::format("Left out {} at other contrasts.", counted(other_contrasts, "trial")));
  }
  for (const std::string_view id : order) add_observer(selected, groups[id]);
  return selected;
}

}  // namespace limen
