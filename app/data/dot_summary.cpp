#include "app/data/dot_summary.h"

#include <algorithm>
#include <set>

#include "analysis/parallel.h"
#include "analysis/statistics/across.h"
#include "analysis/tracking/cells.h"
#include "paradigms/dots/conditions.h"

namespace limen {
namespace {

/// More than this are a staircase's, and too thinly sampled to list.
constexpr std::size_t most_deviations = 12;

struct InColumnOrder {
  bool operator()(const Values& a, const Values& b) const {
    for (const std::string_view column : dots::condition_columns) {
      const auto number = [&](const Values& values) {
        const auto found = values.find(column);
        return found != values.end() ? number_of(found->second) : std::nullopt;
      };
      if (number(a) != number(b)) return number(a) < number(b);
    }
    return false;
  }
};

using Groups = std::vector<const DotData::Group*>;
using ByCondition = std::map<Values, Groups, InColumnOrder>;

ByCondition split(const Groups& groups, const std::vector<std::string>& pooled_columns) {
  ByCondition found;
  for (const DotData::Group* group : groups) {
    Values values = group->condition;
    values.try_emplace("deviating", 1);
    for (const std::string& column : pooled_columns) values.erase(column);
    found[values].push_back(group);
  }
  return found;
}

DotSummary::Condition describe(const Values& values, const Groups& groups) {
  std::map<std::string_view, DotData::Group> sums;
  for (const DotData::Group* group : groups) {
    DotData::Group& sum = sums[group->observer];
    sum.correct.yes += group->correct.yes;
    sum.correct.trials += group->correct.trials;
    sum.total_rt += group->total_rt;
    sum.timed += group->timed;
  }
  DotSummary::Condition condition{values};
  Counts counts;
  Mean rt;
  for (const auto& [observer, sum] : sums) {
    condition.trials += sum.correct.trials;
    counts.push_back(sum.correct);
    if (sum.timed > 0) rt.add(sum.total_rt / sum.timed);
  }
  condition.accuracy = share_across(counts);
  condition.rt = rt.value();
  return condition;
}

std::vector<DotSummary::Condition> describe(const ByCondition& conditions) {
  std::vector<DotSummary::Condition> described;
  for (const auto& [values, groups] : conditions) described.push_back(describe(values, groups));
  return described;
}

}  // namespace

DotSummary summarise(const DotData& data) {
  DotSummary summary;
  Groups all;
  Groups with_dim_dots;
  std::map<std::string, Groups> by_observer;
  std::set<double> deviations;
  for (const DotData::Group& group : data.groups) {
    all.push_back(&group);
    if (group.condition.contains("target_noisy")) with_dim_dots.push_back(&group);
    by_observer[group.observer].push_back(&group);
    deviations.insert(group.correct.level);
    summary.timing.add(group.timing_ok, group.correct.trials);
  }
  std::vector<std::string> pooled;
  if (deviations.size() > most_deviations) pooled = {"deviation"};
  summary.conditions = describe(split(all, pooled));
  std::vector<Counts> curves;
  for (const std::string& observer : data.observers) {
    summary.observers.emplace_back(observer, describe(split(by_observer[observer], pooled)));
    if (deviations.size() < 2 || data.display_varies) continue;
    for (const auto& [values, groups] : split(by_observer[observer], {"deviation"})) {
      summary.thresholds.push_back({observer, values, describe(values, groups).trials});
      curves.emplace_back();
      for (const DotData::Group* group : groups) tracking::add_count(curves.back(), group->correct);
    }
  }
  for_each_in_parallel(curves.size(), [&](std::size_t index) {
    summary.thresholds[index].found = tracking::measured_threshold(curves[index]);
  });
  pooled.emplace_back("target_noisy");
  summary.all_targets = describe(split(with_dim_dots, pooled));
  return summary;
}

}  // namespace limen
