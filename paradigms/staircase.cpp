#include "paradigms/staircase.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "paradigms/procedures.h"

namespace limen {
namespace {

// The negative scales are for settings at which more is harder, such as spatial frequency.
constexpr std::array scales{
    LevelScale{"linear", [](double level) { return level; }, [](double value) { return value; }},
    LevelScale{"ln", [](double level) { return std::exp(level); },
               [](double value) { return std::log(value); }},
    LevelScale{"log10", [](double level) { return std::pow(10, level); },
               [](double value) { return std::log10(value); }},
    LevelScale{"db", [](double level) { return std::pow(10, level / 20); },
               [](double value) { return 20 * std::log10(value); }},
    LevelScale{"-linear", [](double level) { return 0 - level; },
               [](double value) { return 0 - value; }},
    LevelScale{"-ln", [](double level) { return std::exp(-level); },
               [](double value) { return -std::log(value); }},
    LevelScale{"-log10", [](double level) { return std::pow(10, -level); },
               [](double value) { return -std::log10(value); }},
};

/// An adaptive staircase does without the levels above the ceiling. A fixed one there is refused.
void keep_below(double ceiling, const Setting& setting, Staircase& staircase) {
  if (staircase.scale->name.starts_with('-'))
    setting["levels_are"].refuse("more of this is easier", "Use a scale without the minus");
  const auto too_high = [&](double level) { return staircase.value_of(level) > ceiling; };
  if (auto* quest = std::get_if<QuestPlan>(&staircase.plan.method)) {
    std::erase_if(quest->grid.levels, too_high);
    if (quest->grid.levels.size() < 2) {
      setting["levels"].refuse(
          fmt::format("this display can make fewer than two of them: its ceiling is {:.4g}",
                      ceiling),
          "Lower the levels, or check levels_are");
    }
  } else if (auto* rule = std::get_if<UpDownRule>(&staircase.plan.method);
             rule != nullptr && !too_high(rule->start)) {
    rule->highest = std::min(rule->highest, staircase.scale->level_of(ceiling * (1 - 1e-12)));
    rule->highest = std::max(rule->highest, rule->start);
  }
  const std::vector<double> levels = staircase.levels();
  if (staircase.value_of(levels.front()) < 0)
    setting.refuse("it reaches below zero", "Keep its levels at 0 or above, or change levels_are");
  if (too_high(levels.back())) {
    setting.refuse(fmt::format("the display cannot make {:.4g}: its ceiling is {:.4g}",
                               staircase.value_of(levels.back()), ceiling),
                   "Lower the levels, or check levels_are");
  }
}

std::string describe(const StoppingRule& rule) {
  std::vector<std::string> parts;
  if (rule.reversals > 0) parts.push_back(counted(rule.reversals, "reversal"));
  if (rule.sd) parts.push_back(fmt::format("an SD of {:g}", *rule.sd));
  if (rule.trials > 0) parts.push_back(counted(rule.trials, "trial"));
  return fmt::to_string(fmt::join(parts, " and "));
}

}  // namespace

std::vector<double> Staircase::levels() const {
  std::set<double> found;
  if (plan.catches) found.insert(plan.catches->level);
  if (const auto* rule = std::get_if<UpDownRule>(&plan.method)) {
    // Every level is a sum of these steps from one of these bases, so if these are whole frames,
    // all are.
    for (const double base : {rule->start, rule->lowest, rule->highest}) {
      found.insert(rule->asked(base));
      for (const double step : rule->steps)
        found.insert({rule->asked(base - step), rule->asked(base + step * rule->up_factor)});
      found.insert({rule->asked(base - rule->grain), rule->asked(base + rule->grain)});
    }
  } else {
    const auto* quest = std::get_if<QuestPlan>(&plan.method);
    const std::vector<double>& listed =
        quest != nullptr ? quest->grid.levels : std::get<std::vector<double>>(plan.method);
    found.insert(listed.begin(), listed.end());
  }
  return {found.begin(), found.end()};
}

Staircase read_lone_staircase(const Setting& staircase) {
  const TrackPlan plan = read_track_plan(staircase, {"levels_are", "sets", "unit"});
  const Setting* scale = staircase.find("levels_are");
  const Setting* sets = staircase.find("sets");
  const Setting* unit = staircase.find("unit");
  if (unit != nullptr && sets == nullptr)
    unit->refuse("it is the unit of what 'sets' names", "Add 'sets', or remove it");
  return {plan, plan, scale != nullptr ? &scale->pick(scales) : nullptr,
          sets != nullptr ? sets->word() : "",
          unit != nullptr ? std::optional(unit->text()) : std::nullopt};
}

Staircase read_staircase(const Setting& staircase, double ceiling) {
  Staircase result = read_lone_staircase(staircase);
  if (result.scale == nullptr)
    staircase.refuse("it does not say what scale its levels are on",
                     "Add 'levels_are:' with one of linear, ln, log10, dB");
  if (result.sets.empty()) keep_below(ceiling, staircase, result);
  return result;
}

std::string describe(const TrackPlan& plan) {
  std::string text = "constant stimuli";
  if (const auto* quest = std::get_if<QuestPlan>(&plan.method))
    text = quest->placement == QuestPlan::Placement::entropy ? "QUEST+" : "QUEST";
  if (const auto* rule = std::get_if<UpDownRule>(&plan.method))
    text = fmt::format("{} down {} up{}, settling at {:.1f}%", rule->down, rule->up,
                       rule->up_factor != 1
                           ? fmt::format(" with steps up {:.3g} times as long", rule->up_factor)
                           : "",
                       100 * rule->target());
  if (plan.catches) text += fmt::format("; a catch trial in {}", plan.catches->one_in);
  for (const StoppingRule& rule : plan.stops)
    text += (&rule == plan.stops.data() ? "; stops at " : ", or at ") + describe(rule);
  return text;
}

}  // namespace limen
