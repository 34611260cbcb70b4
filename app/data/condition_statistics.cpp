#include "app/data/condition_statistics.h"

#include <fmt/format.h>

#include <algorithm>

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
  const auto times = [](const Cell& cell) { return given(!cell.times.empty(), cell.times); };
  std::vector<Statistic> all{{"accuracy", "accuracy", over_observers(correct, share_across)},
                             {"unanswered", "no answer", over_observers(silent, share_across)},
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
      return found && (statistic.name != "unanswered" || found->median > 0);
    });
  });
  return all;
}

std::vector<ConditionTests> tests_of(const ConditionData& data, std::vector<std::string>& notes) {
  constexpr std::size_t most_compared = 100;
  std::vector<ConditionTests> all;
  if (data.observers.size() < 2 || data.conditions.size() > most_compared) return all;
  for (const Statistic& statistic : statistics_for(data)) {
    std::vector<Value> names;
    std::vector<std::vector<double>> rows(data.observers.size());
    for (const ConditionData::Condition& condition : data.conditions) {
      // A catch trial, say, has no response time for anyone.
      if (!statistic.of(condition)) continue;
      names.emplace_back(fmt::to_string(fmt::join(condition.levels, " ")));
      for (std::size_t observer = 0; observer < rows.size(); ++observer) {
        if (const auto own = statistic.of(condition, data.observers[observer]))
          rows[observer].push_back(own->median);
      }
    }
    if (const auto tests = test_conditions(statistic.name, names, rows, notes))
      all.push_back(*tests);
  }
  return all;
}

}  // namespace limen
