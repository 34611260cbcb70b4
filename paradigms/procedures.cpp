#include "paradigms/procedures.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/finder.hpp>
#include <boost/algorithm/string/iter_find.hpp>
#include <cmath>
#include <numeric>

#include "paradigms/input/quantities.h"

namespace limen {
namespace {

constexpr double most_entries = 100e6;
constexpr int most_points = 5000;
constexpr int most_trials = 100'000;

void read_prior(const Setting& prior, Axis& axis) {
  prior.allow({"normal", "beta"});
  if (prior.entries().size() != 1) {
    prior.refuse("expected one distribution",
                 "Write {normal: [mean, sd]} or {beta: [alpha, beta]}");
  }
  const Setting& family = prior.entries().front();
  const Setting& first = family.items(2)[0];
  const Setting& second = family.items(2)[1];
  require_positive(second, second.number());
  if (family.key() == "normal") {
    axis.set_normal_prior(first.number(), second.number());
  } else {
    require_positive(first, first.number());
    axis.set_beta_prior(first.number(), second.number());
  }
  const double total = std::reduce(axis.prior.begin(), axis.prior.end());
  if (std::isinf(total)) {
    prior.refuse("its density is infinite at an end of the grid", "Keep the grid off 0 and 1");
  }
  if (!std::isnormal(total)) {
    prior.refuse("it has no mass on the grid", "Move or widen the prior, or the grid");
  }
}

Axis read_range(const Setting& range, const Names& keys) {
  range.allow(keys);
  const double from = range["from"].number();
  const double to = range["to"].number();
  if (from >= to || range["count"].number() == 1) {
    range.refuse(
        "a grid needs two or more points, in rising order",
        "Make 'to' greater than 'from' and 'count' 2 or more; a fixed parameter is a number");
  }
  const int count = range["count"].integer(2, most_points);
  const Setting* spacing = range.find("spacing");
  const bool by_ratio = spacing != nullptr && spacing->one_of({"linear", "log"}) == 1;
  if (by_ratio) require_positive(range["from"], from);
  Axis axis = by_ratio ? Axis::logarithmic(from, to, count) : Axis::linear(from, to, count);
  if (const Setting* prior = range.find("prior")) read_prior(*prior, axis);
  return axis;
}

Axis read_parameter(const Setting& setting) {
  if (!setting.is_map()) return Axis::fixed(setting.number());
  return read_range(setting, {"from", "to", "count", "spacing", "prior"});
}

void require_above_zero(const Setting& setting, const std::vector<double>& values) {
  if (values.front() <= 0) setting.refuse("it reaches zero or below", "Start above zero");
}

void check_asymptotes(const Setting& staircase, const Grid& grid) {
  const Axis& guess = grid.guess ? *grid.guess : grid.lapse;
  if (guess.values.front() < 0 || grid.lapse.values.front() < 0 ||
      guess.values.back() + grid.lapse.values.back() > 1 + 1e-12) {
    staircase["lapse"].refuse("the guess and lapse rates are not probabilities of a rising curve",
                              "Keep both at 0 or more, and their sum at 1 or less");
  }
}

/// A range or a list, in rising order.
std::vector<double> read_levels(const Setting& levels) {
  if (!levels.is_list()) return read_range(levels, {"from", "to", "count", "spacing"}).values;
  std::vector<double> values;
  for (const Setting& item : levels.items()) values.push_back(item.number());
  std::ranges::sort(values);
  if (values.front() == values.back() || std::ssize(values) > most_points)
    levels.refuse("a staircase needs two or more levels",
                  fmt::format("List from 2 to {}", most_points));
  return values;
}

Grid read_grid(const Setting& staircase) {
  const PsychometricFunction& function = read_function(staircase);
  Grid grid{.function = &function,
            .levels = read_levels(staircase["levels"]),
            .location = read_parameter(staircase["location"]),
            .spread = read_parameter(staircase[function.spread_name]),
            .lapse = read_parameter(staircase["lapse"])};
  const Setting& guess = staircase["guess"];
  if (guess.is_map() || guess.word() != "lapse") grid.guess = read_parameter(guess);

  require_above_zero(staircase[function.spread_name], grid.spread.values);
  if (function.by_ratio) {
    require_above_zero(staircase["levels"], grid.levels);
    require_above_zero(staircase["location"], grid.location.values);
  }
  check_asymptotes(staircase, grid);
  if (grid.location.values.front() > grid.levels.back() ||
      grid.location.values.back() < grid.levels.front()) {
    staircase["location"].refuse("it lies wholly outside the levels",
                                 "Write both on the same scale");
  }
  if (grid.entries() == static_cast<double>(grid.levels.size())) {
    staircase.refuse("every parameter is fixed, so there is nothing to estimate",
                     "Give 'location' a range: {from, to, count}");
  }
  if (grid.entries() > most_entries) {
    staircase.refuse(fmt::format("levels times parameter values come to {:.0f} million entries",
                                 grid.entries() / 1e6),
                     fmt::format("Lower the counts to stay within {} million", most_entries / 1e6));
  }
  return grid;
}

QuestPlan read_quest_plus(const Setting& staircase) {
  QuestPlan plan{read_grid(staircase)};
  const Setting* chosen = staircase.find("choose_by");
  if (chosen == nullptr) return plan;
  const Grid& grid = plan.grid;
  const std::array is_free{grid.location.values.size() > 1, grid.spread.values.size() > 1,
                           grid.guess && grid.guess->values.size() > 1,
                           grid.lapse.values.size() > 1};
  std::ranges::transform(is_free, plan.counted.begin(), std::logical_not{});
  for (const Setting& name : chosen->one_or_more()) {
    const std::size_t axis =
        name.one_of({"location", grid.function->spread_name, "guess", "lapse"});
    if (!is_free[axis]) name.refuse("this parameter has no grid", "Name one that has a range");
    plan.counted[axis] = true;
  }
  return plan;
}

QuestPlan read_quest(const Setting& staircase) {
  using enum QuestPlan::Placement;
  QuestPlan plan{read_grid(staircase), mean};
  const Grid& grid = plan.grid;
  if (grid.entries() != static_cast<double>(grid.levels.size() * grid.location.values.size())) {
    staircase["method"].refuse("classic QUEST estimates the location alone",
                               "Fix the other parameters, or use quest+");
  }
  if (const Setting* place = staircase.find("place"))
    plan.placement = std::array{mean, median, mode}[place->one_of({"mean", "median", "mode"})];
  if (const Setting* target = staircase.find("target")) {
    const double lapse = grid.lapse.values.front();
    plan.target =
        read_reachable_chance(*target, grid.guess ? grid.guess->values.front() : lapse, lapse);
  }
  return plan;
}

void read_steps(const Setting& staircase, UpDownRule& rule) {
  for (const Setting& step : staircase["steps"].one_or_more()) {
    require_positive(step, step.number());
    if (step.number() > rule.highest - rule.lowest)
      step.refuse("the step is wider than the limits", "Write both on the same scale");
    rule.steps.push_back(step.number());
  }
  const Setting* changes = staircase.find("change_at");
  if (changes != nullptr && changes->one_or_more().size() + 1 != rule.steps.size()) {
    changes->refuse("it does not match the steps",
                    "Give one reversal for each step after the first");
  }
  for (int index = 1; index < std::ssize(rule.steps); ++index) {
    const int earliest = index == 1 ? 1 : rule.changes.back() + 1;
    rule.changes.push_back(changes != nullptr
                               ? changes->one_or_more()[index - 1].integer(earliest, most_trials)
                               : index);
  }
}

UpDownRule read_up_down(const Setting& staircase) {
  const std::vector<Setting>& limits = staircase["limits"].items(2);
  UpDownRule rule{staircase["start"].number(), limits[0].number(), limits[1].number(),
                  staircase["down"].integer(1, 20)};
  if (!(rule.highest - rule.lowest > 1e-100 && rule.highest - rule.lowest < 1e100))
    staircase["limits"].refuse("the range is empty, or vast", "Write [lowest, highest]");
  if (rule.start < rule.lowest || rule.start > rule.highest)
    staircase["start"].refuse("it is outside the limits", "Write both on the same scale");
  if (const Setting* up = staircase.find("up")) rule.up = up->integer(1, 20);
  read_steps(staircase, rule);
  if (const Setting* factor = staircase.find("up_factor")) {
    require_positive(*factor, rule.up_factor = factor->number());
    if (const Setting* target = staircase.find("target"))
      target->refuse("up_factor sets this", "Keep one of the two");
  } else if (const Setting* target = staircase.find("target")) {
    const double falling = rule.chance_of_falling(read_reachable_chance(*target, 0, 0));
    rule.up_factor = falling / (1 - falling);
  }
  if (!(rule.up_factor >= 0.01 && rule.up_factor <= 100))
    staircase.refuse("its steps up and down differ over a hundredfold",
                     "Choose a milder target or up_factor");
  if (const Setting* grain = staircase.find("round_to"))
    require_positive(*grain, rule.grain = grain->number());
  return rule;
}

std::vector<std::string> split(const std::string& text, const char* word) {
  std::vector<std::string> parts;
  return boost::algorithm::iter_split(parts, text, boost::algorithm::first_finder(word));
}

void read_condition(const Setting& part, const TrackPlan& plan, StoppingRule& rule) {
  const double number = read_quantity(
      part, {{"trials", 1}, {"trial", 1}, {"reversals", 1}, {"reversal", 1}, {"sd", 1}});
  require_positive(part, number);
  if (part.word().ends_with("sd")) {
    if (!std::holds_alternative<QuestPlan>(plan.method))
      part.refuse("this method has no posterior", "Stop by trials or reversals");
    rule.sd = number;
    return;
  }
  if (number != std::floor(number) || number > most_trials)
    part.refuse(part.text() + " will not do",
                fmt::format("Give a whole number up to {}", most_trials));
  const bool by_reversals = part.word().find("reversal") != std::string::npos;
  if (by_reversals && !std::holds_alternative<UpDownRule>(plan.method))
    part.refuse("only an up-down rule has reversals", "Stop by trials, or by sd");
  if (const auto* steps = std::get_if<UpDownRule>(&plan.method);
      by_reversals && number < 2 + (steps->changes.empty() ? 0 : steps->changes.back())) {
    part.refuse("it would stop before it had an estimate",
                "Allow two or more reversals after the last change of step");
  }
  (by_reversals ? rule.reversals : rule.trials) = static_cast<int>(number);
}

/// As in "8 reversals and 30 trials or 100 trials".
std::vector<StoppingRule> read_stops(const Setting& stop, const TrackPlan& plan) {
  if (!stop.is_text())
    stop.refuse("expected a phrase", "Write, say, '8 reversals and 30 trials or 100 trials'");
  std::vector<StoppingRule> rules;
  for (const std::string& alternative : split(stop.word(), " or ")) {
    rules.emplace_back();
    for (const std::string& part : split(alternative, " and "))
      read_condition(stop.with_text(part), plan, rules.back());
  }
  return rules;
}

}  // namespace

const PsychometricFunction& read_function(const Setting& settings) {
  const PsychometricFunction& function = settings["function"].pick(psychometric_functions());
  if (const Setting* other = settings.find(function.spread_name == "scale" ? "slope" : "scale")) {
    other->refuse(fmt::format("the function {} has none", function.name),
                  fmt::format("Give its '{}'", function.spread_name));
  }
  return function;
}

TrackPlan read_track_plan(const Setting& staircase, Names other_keys) {
  const std::array<Names, 4> method_keys{
      {{"function", "levels", "location", "scale", "slope", "guess", "lapse", "choose_by"},
       {"function", "levels", "location", "scale", "slope", "guess", "lapse", "place", "target"},
       {"start", "limits", "down", "up", "steps", "change_at", "up_factor", "target", "round_to"},
       {"levels"}}};
  other_keys.insert(other_keys.end(), {"method", "stop", "catch"});
  Names any = other_keys;
  for (const Names& keys : method_keys) any.insert(any.end(), keys.begin(), keys.end());
  if (staircase.find("method") == nullptr) staircase.allow(any);
  const std::size_t method = staircase["method"].one_of({"quest+", "quest", "up-down", "constant"});
  other_keys.insert(other_keys.end(), method_keys[method].begin(), method_keys[method].end());
  staircase.allow(other_keys);

  TrackPlan plan;
  if (method == 0) plan.method = read_quest_plus(staircase);
  if (method == 1) plan.method = read_quest(staircase);
  if (method == 2) plan.method = read_up_down(staircase);
  if (method == 3) plan.method = read_levels(staircase["levels"]);
  if (const Setting* stop = staircase.find("stop")) plan.stops = read_stops(*stop, plan);
  if (const Setting* catches = staircase.find("catch")) {
    catches->allow({"one_in", "level"});
    plan.catches = {(*catches)["one_in"].integer(2, 1000), (*catches)["level"].number()};
  }
  return plan;
}

}  // namespace limen
