#include "app/data/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "app/data/cells.h"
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

void note_if_below_chance(Selected& selected, const TrialGroup& group) {
  Count count;
  for (const TrialRow* row : group.trials) {
    if (row->category > 2) return;
    count.yes += row->correct == true ? 1 : 0;
    count.trials += row->correct ? 1 : 0;
  }
  note_if_below_chance(group.observer, count, selected.notes);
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

std::string choose_block(const std::map<std::string, Count>& blocks,
                         const std::optional<std::string>& wanted, std::vector<std::string>& notes,
                         bool scored) {
  Names names;
  for (const auto& [name, count] : blocks) names.push_back(name);
  if (wanted && !blocks.contains(lower_case(*wanted))) {
    throw InputError({"--block"}, fmt::format("no trial is in a block named '{}'", *wanted),
                     names.empty() || names.front().empty() ? "Leave the option out"
                                                            : suggestion(*wanted, names));
  }
  std::erase(names, practice_block);
  const bool no_choice =
      names.size() == 1 && names.front() != "training" && names.front() != "staircase";
  std::string block =
      lower_case(wanted.value_or(std::string(no_choice ? names.front() : test_block)));
  for (const auto& [name, count] : blocks) {
    if (name == block) continue;
    notes.push_back(fmt::format(
        "Left out {}{} (see --block {}).", counted(count.trials, name + " trial"),
        scored ? fmt::format(", {:.1f}% correct", 100.0 * count.yes / count.trials) : "", name));
  }
  return block;
}

void require_observers(const std::vector<std::string>& wanted, const Names& known) {
  for (const std::string& id : wanted) {
    if (std::ranges::count(known, id) == 0)
      throw InputError({"--observer"}, fmt::format("'{}' has no trials to fit", id),
                       suggestion(id, known));
  }
}

void note_if_below_chance(const std::string& observer, const Count& count,
                          std::vector<std::string>& notes) {
  if (count.trials == 0 || count.trials - 2.0 * count.yes < 3 * std::sqrt(count.trials)) return;
  notes.push_back(fmt::format(
      "Observer {} is below chance, at {:.1f}% correct. Are the response keys reversed?", observer,
      100.0 * count.yes / count.trials));
}

void warn_if_few(const std::string& observer, std::size_t trials,
                 std::vector<std::string>& warnings) {
  if (constexpr std::size_t few = 100; trials >= few) return;
  warnings.push_back(
      fmt::format("Observer {} has only {}, so the posterior is wide and owes much to the prior.",
                  observer, counted(trials, "trial")));
}

bool cue_before(const Value& a, const Value& b) { return cue_rank(a) < cue_rank(b); }

bool level_before(const std::string& a, const std::string& b) {
  const Value first = condition_from(a);
  const Value second = condition_from(b);
  return first == second ? a < b : cue_before(first, second);
}

Selected select(const Responses& responses, const Selection& selection) {
  Selected selected{.notes = responses.notes};
  std::map<std::string, Count> blocks;
  for (const TrialRow& row : responses.rows) {
    ++blocks[row.block_name].trials;
    blocks[row.block_name].yes += row.correct == true ? 1 : 0;
  }
  selected.block = choose_block(blocks, selection.block, selected.notes);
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
