#include "app/data/tracking_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/data/selection.h"
#include "paradigms/dots/paradigm.h"

namespace limen {
namespace {

/// An origin's design. The models need no display, so it is read without one.
struct Described {
  std::string name;
  double speed = 0;
  dots::Conditions block;
};

Described describe(const DotData::Origin& origin) {
  if (!origin.protocol) {
    throw InputError({origin.name}, "the models need to know the design of these dot trials",
                     "Name or write its protocol, as in --protocol dots-set-size");
  }
  const Setting protocol = Setting::parse(*origin.protocol);
  if (protocol["paradigm"].word() != dots::paradigm_name)
    protocol["paradigm"].refuse("--protocol is for trials of dots",
                                "Leave the option out, or name a dots protocol");
  const dots::Motion motion = dots::read_motion(protocol["dots"]);
  return {protocol["name"].text(), motion.speed.value,
          dots::steady_conditions(protocol, origin.block)};
}

const tracking::Condition& condition_of(const DotData::Group& group, const Described& design,
                                        const Location& where) {
  Values values = group.condition;
  const auto& cases = design.block.cases;
  if (std::ranges::all_of(cases,
                          [](const dots::Case& each) { return each.condition.deviating == 1; }))
    values.try_emplace("deviating", 1);
  for (const auto& [column, value] : cases.front().values()) {
    if (values.contains(column)) continue;
    throw InputError(where, fmt::format("{} is missing, and {} has it", column, design.name),
                     "Add it, or name its column with --columns");
  }
  if (const dots::Case* found = design.block.find(values)) return found->condition;
  std::vector<std::string> cells;
  for (const std::string_view column : dots::condition_columns) {
    if (const auto value = values.find(column); value != values.end())
      cells.push_back(fmt::format("{} {}", column, text_of(value->second)));
  }
  throw InputError(where,
                   fmt::format("{} has no condition with {}", design.name, fmt::join(cells, ", ")),
                   "Correct the row, or give a --protocol that lists it");
}

}  // namespace

TrackingData tracking_data(const DotData& data, const std::vector<std::string>& wanted) {
  require_observers(wanted, {data.observers.begin(), data.observers.end()});
  std::map<std::size_t, Described> designs;
  std::set<double> speeds;
  std::set<std::string> protocols;
  std::vector<const DotData::Group*> groups;
  std::size_t late = 0;
  for (const DotData::Group& group : data.groups) {
    if (!wanted.empty() && std::ranges::count(wanted, group.observer) == 0) continue;
    if (group.timing_ok == false) {
      late += group.correct.trials;
      continue;
    }
    groups.push_back(&group);
    if (designs.contains(group.origin)) continue;
    const Described& design = designs[group.origin] = describe(data.origins[group.origin]);
    speeds.insert(design.speed);
    protocols.insert(design.name);
  }
  if (groups.empty())
    throw InputError({data.origins.front().name}, "no trial is left to fit",
                     "See 'limen summary' for what there is");

  TrackingData result{
      {}, {speeds.begin(), speeds.end()}, {protocols.begin(), protocols.end()}, data.notes};
  if (late > 0)
    result.notes.push_back(
        fmt::format("Left out {} with a frame out of time.", counted(late, "trial")));
  std::map<std::string, std::pair<tracking::Tally, std::size_t>> tallies;
  for (const DotData::Group* group : groups) {
    const Described& design = designs.at(group->origin);
    auto& [tally, trials] = tallies[group->observer];
    tally.add(condition_of(*group, design, {data.origins[group->origin].name, group->line}),
              std::distance(speeds.begin(), speeds.find(design.speed)), group->correct);
    trials += group->correct.trials;
  }
  for (const std::string& id : data.observers) {
    if (!tallies.contains(id)) continue;
    const auto& [tally, trials] = tallies[id];
    result.observers.push_back({id, tally.cells(), trials});
    warn_if_few(id, trials, result.warnings);
  }
  return result;
}

}  // namespace limen
