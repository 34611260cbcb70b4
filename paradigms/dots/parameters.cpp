#include "paradigms/dots/parameters.h"

#include <fmt/format.h>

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

}  // namespace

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
