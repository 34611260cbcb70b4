#include "paradigms/dots/observer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "paradigms/dots/task.h"
#include "paradigms/input/quantities.h"

namespace limen::dots {
namespace {

const Names rule_names{"bayes", "signed-max"};

/// The unit may be left out.
double read_within(const Setting& setting, std::string_view unit, double least, double most) {
  const double value = read_quantity(setting, {{"", 1}, {unit, unit == "%" ? 0.01 : 1}});
  if (value < least || value > most)
    setting.refuse(setting.text() + " is out of range",
                   fmt::format("Give from {} to {}", least, most));
  return value;
}

const tracking::Condition& condition_of(const Trial& trial, const Design& design) {
  if (const auto block = design.blocks.find(trial.block_name); block != design.blocks.end())
    return block->second.find(trial.values)->condition;
  for (const auto& [name, practice] : design.practices) {
    if (const Case* found = practice.find(trial.values)) return found->condition;
  }
  throw std::logic_error("the trial is not of this design");
}

}  // namespace

std::string Observer::description() const { return describe(observer_); }

void Observer::require_able(const Task& task) const {
  for (const Case& each : cases_of(task))
    require_summable(*observer_.model,
                     observer_.model->terms(each.condition, observer_.parameters));
}

std::vector<double> Observer::answer_chances(const Trial& trial,
                                             std::optional<std::size_t> /*previous_answer*/) const {
  const tracking::Condition& condition = condition_of(trial, *design_);
  // The dots are taken as they are, even where a staircase has changed their spacing.
  const Luminance brightest =
      condition.noisy_items == condition.set_size
          ? Luminance{HUGE_VAL}
          : std::ranges::max(dots_in(trial).dots, {}, &Dots::Dot::luminance).luminance;
  std::vector<tracking::Dot> seen;
  for (const Dots::Dot& dot : dots_in(trial).dots) {
    const Degrees place = design_->motion.height(static_cast<int>(seen.size()), condition.set_size);
    seen.push_back({60 * (dot.turning_point.y - place).value, dot.direction.value, dot.turn.value,
                    false, dot.luminance < brightest});
  }
  std::istringstream targets(text_of(trial.values.at("targets")));
  for (std::size_t target = 0; targets >> target;) seen.at(target - 1).is_target = true;

  Random random({trial.noise_seed}, {}, Random::Use::model_observer);
  std::vector<std::size_t> attention(seen.size());
  std::iota(attention.begin(), attention.end(), 0);
  random.shuffle(attention);
  const double chance = counterclockwise_chance(observer_, condition, seen, attention, random());
  const auto& [counterclockwise, clockwise] = design_->keys;
  std::vector<double> chances(counterclockwise.size() + clockwise.size());
  chances.front() = chance;
  chances[counterclockwise.size()] = std::max(0.0, 1 - chance);
  return chances;
}

Names parameter_keys(const tracking::Model& model) {
  // A model takes the other models' sigmas and capacity too, so that one mapping serves them all.
  Names keys{"sigma", "sigma_position", "capacity", "lapse"};
  if (model.exponent) keys.emplace_back("exponent");
  if (model.has_rule) keys.emplace_back("rule");
  return keys;
}

tracking::Parameters read_parameters(const Setting& given, const tracking::Model& model,
                                     tracking::Parameters parameters, std::size_t speed,
                                     std::size_t speeds) {
  for (const Setting& entry : given.entries()) {
    const std::string& key = entry.key();
    if (key == "sigma")
      parameters.sigma =
          read_within(speeds > 1 ? entry.items(speeds)[speed] : entry, "deg", 0.001, 1000);
    if (key == "sigma_position")
      parameters.sigma_position = read_within(entry, "arcmin", 0, 10'000);
    if (key == "capacity") parameters.capacity = entry.integer(1, tracking::most_dots);
    if (key == "lapse") parameters.lapse = read_within(entry, "%", 0, 1);
    if (key == "exponent" && model.exponent) parameters.exponent = read_within(entry, "", 0, 2);
    if (key == "rule") parameters.rule = read_rule(entry);
  }
  return parameters;
}

tracking::Observer read_observer(const Design& design, const Setting& model, const Setting* given) {
  const tracking::Model& picked = model.pick(tracking::models());
  const tracking::Parameters typical = picked.typical(design.motion.speed.value);
  if (given == nullptr) return {&picked, typical};
  given->allow(parameter_keys(picked));
  return {&picked, read_parameters(*given, picked, typical)};
}

tracking::Rule read_rule(const Setting& setting) {
  return static_cast<tracking::Rule>(setting.one_of(rule_names));
}

std::string describe(const tracking::Observer& observer) {
  const auto& [model, values] = observer;
  std::string text = fmt::format("{} {{", model->name);
  if (model->has_sigma) text += fmt::format("sigma: {}, ", values.sigma);
  if (model->has_sigma && (model->has_rule || !model->has_capacity))
    text += fmt::format("sigma_position: {}, ", values.sigma_position);
  if (model->has_capacity) text += fmt::format("capacity: {}, ", values.capacity);
  if (model->exponent) text += fmt::format("exponent: {}, ", values.exponent);
  if (model->has_rule)
    text += fmt::format("rule: {}, ", rule_names.at(static_cast<std::size_t>(values.rule)));
  return text + fmt::format("lapse: {}}}", values.lapse);
}

void require_summable(const tracking::Model& model, const std::vector<tracking::Term>& terms) {
  for (const tracking::Term& term : terms) {
    if (!term.simulation || term.simulation->subsets() <= tracking::most_subsets) continue;
    const tracking::Condition& condition = term.simulation->condition;
    throw InputError(
        {"--model"},
        fmt::format(
            "with a staircase on the deviation, {} would sum over {:.0f} subsets of {} dots, "
            "of which {} turn, and the limit is {}",
            model.name, term.simulation->subsets(), condition.set_size,
            fmt::join(condition.known_counts, " or "), tracking::most_subsets),
        "List the deviations in the block, turn fewer dots, or use the rule signed-max");
  }
}

}  // namespace limen::dots
