#include "paradigms/custom/description.h"

#include <fmt/format.h>

#include <array>

namespace limen::custom {
namespace {

std::string as_written(const Setting& setting) {
  if (setting.is_text()) return trimmed(setting.text());
  if (setting.is_empty()) return "";
  std::vector<std::string> parts;
  for (const Setting& part : setting.is_map() ? setting.entries() : setting.items())
    parts.push_back(trimmed(part.key() + ' ' + as_written(part)));
  return fmt::to_string(fmt::join(parts, setting.is_map() ? "; " : ", "));
}

std::string factor_text(const Crossed& factor) {
  constexpr std::array orders{"", "; blocked", "; blocked and counterbalanced",
                              "; between observers"};
  const char* order = orders.at(static_cast<std::size_t>(factor.order));
  if (factor.source->key() == "conditions")
    return fmt::format("a table of {}{}", counted(factor.weights.size(), "condition"), order);
  const bool even =
      std::ranges::count(factor.weights, factor.weights.front()) == std::ssize(factor.weights);
  return fmt::format("{} ({}{}{})", factor.name, fmt::join(factor.columns.front().texts, ", "),
                     even ? "" : fmt::format("; weighted {}", fmt::join(factor.weights, ":")),
                     order);
}

std::string sentence(std::string_view opening, const std::vector<std::string>& parts) {
  return parts.empty() ? "" : fmt::format("{} {}. ", opening, fmt::join(parts, ", "));
}

}  // namespace

std::string meaning_of(const Script& script) {
  std::vector<std::string> parts;
  for (const Crossed& factor : script.factors) {
    parts.push_back(factor_text(factor));
    std::string cells = fmt::to_string(fmt::join(factor.weights, " "));
    for (const Column& column : factor.columns)
      cells += fmt::format("\n{}", fmt::join(column.texts, "\t"));
    if (factor.source->key() == "conditions")
      parts.back() += " with the digest " + digest_of(cells).substr(0, 8);
  }
  for (const Scope::Variable* variable : script.scope.variables()) {
    const std::string unit = base_unit(variable->value.type.dimension);
    if (variable->definition != nullptr)
      parts.push_back(variable->name + (unit.empty() ? "" : " in " + unit));
  }
  for (std::size_t epoch = 0; epoch < script.epochs.all().size(); ++epoch) {
    if (const std::optional<std::string> column = script.length_column(epoch))
      parts.push_back(*column);
  }
  parts.push_back("answered " + script.response.description());
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string description_of(const Script& script) {
  std::vector<std::string> factors;
  std::ranges::transform(script.factors, std::back_inserter(factors), factor_text);
  std::vector<std::string> variables;
  for (const Scope::Variable* variable : script.scope.variables()) {
    const auto drives = [&](const auto& entry) { return entry.second.variable == variable->name; };
    if (variable->definition == nullptr) continue;
    variables.push_back(std::ranges::any_of(script.drives, drives)
                            ? variable->name + " from a staircase"
                            : variable->name + " = " + as_written(*variable->definition));
  }
  std::vector<std::string> epochs;
  std::vector<std::string> items;
  for (const EpochPlan& epoch : script.epochs.all()) {
    if (epoch.present.uses == 0 && !Evaluation(script.scope.graph(), {})(epoch.present).surely())
      continue;
    const Setting* show = epoch.source->find("show");
    epochs.push_back(fmt::format("{} ({}{})", epoch.name(), as_written((*epoch.source)["duration"]),
                                 epoch.shown.empty() ? "" : ": " + as_written(*show)));
    for (const EpochPlan::Shown& shown : epoch.shown) {
      const std::string item =
          fmt::format("{} ({})", shown.item->name(), as_written(shown.item->source()));
      if (std::ranges::count(items, item) == 0) items.push_back(item);
    }
  }
  const std::optional<Formula>& limit = script.response.limit();
  return sentence("The factors were", factors) + sentence("Each trial had", variables) +
         sentence("Its epochs were", epochs) + sentence("The items were", items) +
         fmt::format("Observers answered {}{}. ", script.response.description(),
                     limit ? ", within " + as_written(*limit->source) : "");
}

}  // namespace limen::custom
