#include "app/data/condition_statistics.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace limen {
namespace {

using Cell = ConditionData::Cell;

/// `part` gives what `across` takes of a cell, if that cell has enough for it.
template <class Part, class Across>
auto over_observers(Part part, Across across) {
  return [=](Statistic::Cells cells) -> std::optional<Estimate> {
    std::vector<typename std::invoke_result_t<Part, const Cell&>::value_type> parts;
    for (const Cell* cell : cells) {
      if (auto own = part(*cell)) parts.push_back(*std::move(own));
    }
    return parts.empty() ? std::nullopt : std::optional(across(parts));
  };
}

template <class Part>
std::optional<Part> given(bool has_enough, const Part& part) {
  return has_enough ? std::optional(part) : std::nullopt;
}

/// The conditions at each level of one column.
using Levels =
    std::map<std::string, std::vector<const ConditionData::Condition*>, decltype(&level_before)>;

/// None unless each level meets the same levels of the other columns. Conditions in which nobody
/// has a value, as catch trials have no response time, do not count.
std::optional<Levels> crossed_levels(const ConditionData& data, const Statistic& statistic,
                                     std::size_t column) {
  Levels levels(level_before);
  std::set<std::vector<std::string>> others;
  for (const ConditionData::Condition& condition : data.conditions) {
    if (!statistic.of(condition)) continue;
    levels[condition.levels[column]].push_back(&condition);
    std::vector<std::string> rest = condition.levels;
    rest[column].clear();
    others.insert(rest);
  }
  const auto meets_all = [&](const auto& level) { return level.second.size() == others.size(); };
  return std::ranges::all_of(levels, meets_all) ? std::optional(levels) : std::nullopt;
}

/// At each level, over the conditions that the observer has. It is short if any is without a value.
std::vector<double> means_of(const std::string& observer, const Levels& levels,
                             const Statistic& statistic) {
  std::vector<double> means;
  for (const auto& [name, conditions] : levels) {
    Mean mean;
    for (const ConditionData::Condition* condition : conditions) {
      // An observer is in only one of the groups.
      if (!condition->observers.contains(observer)) continue;
      const std::optional<Estimate> own = statistic.of(*condition, observer);
      if (!own) return {};
      mean.add(own->median);
    }
    if (mean.value()) means.push_back(*mean.value());
  }
  const bool is_whole = std::ranges::all_of(levels, [&](const auto& level) {
    const auto has = [&](const ConditionData::Condition* condition) {
      return condition->observers.contains(observer);
    };
    return std::ranges::count_if(level.second, has) ==
           std::ranges::count_if(levels.begin()->second, has);
  });
  return is_whole ? means : std::vector<double>{};
}

}  // namespace

std::optional<Estimate> Statistic::of(const ConditionData::Condition& condition) const {
  std::vector<const Cell*> cells;
  cells.reserve(condition.observers.size());
  for (const auto& [id, cell] : condition.observers) cells.push_back(&cell);
  return estimate(cells);
}

std::optional<Estimate> Statistic::of(const ConditionData::Condition& condition,
                                      const std::string& observer) const {
  const auto own = condition.observers.find(observer);
  return own != condition.observers.end() ? estimate(std::array{&own->second}) : std::nullopt;
}

std::vector<Statistic> statistics_for(const ConditionData& data) {
  const auto correct = [](const Cell& cell) {
    return given(cell.correct.trials > 0, cell.correct);
  };
  const auto silent = [](const Cell& cell) {
    return given(true, Count{0, cell.unanswered, cell.trials});
  };
  const auto early = [](const Cell& cell) {
    return given(true, Count{0, cell.early, cell.trials});
  };
  const auto times = [](const Cell& cell) { return given(!cell.times.empty(), cell.times); };
  std::vector<Statistic> all{{"accuracy", "accuracy", over_observers(correct, share_across)},
                             {"unanswered", "no answer", over_observers(silent, share_across)},
                             {"early", "pressed early", over_observers(early, share_across)},
                             {"rt", "median RT (s)", over_observers(times, median_across)}};
  for (std::size_t index = 0; index < data.of.size(); ++index) {
    const auto with_over = [index](int count) {
      return [=](const Cell& cell) {
        return given(cell.measures[index].count() > count, cell.measures[index]);
      };
    };
    const auto& [name, label, sd_label] = data.of[index];
    all.push_back({name + "_mean", label, over_observers(with_over(0), mean_across)});
    all.push_back({name + "_sd", sd_label, over_observers(with_over(1), sd_across)});
  }
  std::erase_if(all, [&](const Statistic& statistic) {
    return std::ranges::none_of(data.conditions, [&](const ConditionData::Condition& condition) {
      const std::optional<Estimate> found = statistic.of(condition);
      return found &&
             ((statistic.name != "unanswered" && statistic.name != "early") || found->median > 0);
    });
  });
  return all;
}

std::vector<ConditionTests> tests_of(const ConditionData& data, std::vector<std::string>& notes) {
  std::vector<ConditionTests> all;
  if (data.observers.size() < 2) return all;
  bool uncrossed = false;
  for (const Statistic& statistic : statistics_for(data)) {
    for (std::size_t column = 0; column < data.by.size(); ++column) {
      const std::optional<Levels> levels = crossed_levels(data, statistic, column);
      uncrossed = uncrossed || !levels;
      if (!levels) continue;
      std::vector<Value> names;
      for (const auto& [name, conditions] : *levels) names.emplace_back(name);
      std::vector<std::vector<double>> rows;
      for (const std::string& observer : data.observers)
        rows.push_back(means_of(observer, *levels, statistic));
      const std::string measure =
          statistic.name + (data.by.size() > 1 ? " by " + data.by[column].name : "");
      if (const auto tests = test_conditions(measure, names, rows, notes)) all.push_back(*tests);
    }
  }
  if (uncrossed)
    notes.emplace_back("Columns that are not fully crossed are not tested (see --by).");
  return all;
}

}  // namespace limen
