#include "paradigms/gabor/parameters.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace limen::gabor {
namespace {

/// The values that a parameter can take at all, which are far wider than any prior.
Interval domain_of(std::string_view name) {
  if (name.starts_with("sigma")) return {1e-6, 1e4};
  if (name.starts_with("lapse")) return {0, 1};
  return {name == "psi" ? 0 : -1e4, 1e4};
}

double read_number(const Setting& setting, Interval domain) {
  const double number = setting.number();
  if (number < domain.low || number > domain.high) {
    setting.refuse(setting.text() + " is out of range",
                   fmt::format("Give a value from {:g} to {:g}", domain.low, domain.high));
  }
  return number;
}

void read_values(const Setting& setting, int /*count*/, double& value) {
  value = read_number(setting, domain_of(setting.key()));
}

void read_values(const Setting& setting, int count, std::vector<double>& values) {
  values.clear();
  for (const Setting& item : count == 1 && !setting.is_list() ? std::span(&setting, 1)
                                                              : std::span(setting.items(count))) {
    values.push_back(read_number(item, domain_of(setting.key())));
  }
}

Interval read_range(const Setting& range, Interval domain) {
  const Interval read{read_number(range.items(2)[0], domain),
                      read_number(range.items(2)[1], domain)};
  if (read.low >= read.high)
    range.refuse("the range is empty", "Write [low, high], with low below high");
  return read;
}

void read_ranges(const Setting& setting, bool /*alike*/, Interval& range) {
  range = read_range(setting, domain_of(setting.key()));
}

/// One range will do for values that are `alike`.
void read_ranges(const Setting& setting, bool alike, std::vector<Interval>& ranges) {
  const auto count = static_cast<int>(ranges.size());
  const bool one_for_all = alike && !setting.items().front().is_list();
  if (!one_for_all && !setting.items().front().is_list()) {
    setting.refuse(fmt::format("expected {} ranges", count),
                   "Write [[low, high], [low, high], ...]");
  }
  for (int index = 0; index < count; ++index) {
    ranges[index] =
        read_range(one_for_all ? setting : setting.items(count)[index], domain_of(setting.key()));
  }
}

/// Every range but the one at `lowest` is that of a step up.
void require_steps(const Setting* setting, const std::vector<Interval>& ranges,
                   std::size_t lowest) {
  for (std::size_t index = 0; setting != nullptr && index < ranges.size(); ++index) {
    if (index == lowest || ranges[index].low >= 0) continue;
    setting->items()[index].refuse("this is the range of a step up, which cannot be negative",
                                   "Start it at 0 or above");
  }
}

std::string text_of(double value) { return fmt::to_string(value); }
std::string text_of(const std::vector<double>& values) {
  return fmt::format("[{}]", fmt::join(values, ", "));
}

}  // namespace

Names parameter_keys(const CategoryModel& model, const CategoryDesign& design) {
  Names keys;
  model.for_each_parameter<double>(
      design, [&](std::string_view name, auto /*member*/, int /*count*/) { keys.push_back(name); });
  return keys;
}

CategoryParameters read_parameters(const Setting& given, const CategoryModel& model,
                                   const CategoryDesign& design, CategoryParameters parameters) {
  model.for_each_parameter<double>(design, [&](std::string_view name, auto member, int count) {
    if (const Setting* setting = given.find(name)) read_values(*setting, count, parameters.*member);
  });
  if (model.kind == CategoryModel::Kind::bayes &&
      !std::ranges::is_sorted(parameters.k, std::greater{})) {
    given["k"].refuse("the criteria of bayes must fall",
                      "Give them from sure category 1 to sure category 2");
  }
  if (model.kind == CategoryModel::Kind::boundaries && !std::ranges::is_sorted(parameters.k)) {
    given["k"].refuse("the boundaries must rise",
                      "Give them from sure category 1 to sure category 2");
  }
  if (!std::ranges::is_sorted(parameters.m))
    given["m"].refuse("the boundaries would cross", "Give the values in rising order");
  if (rule_share(parameters, design.responses) < 0)
    given.refuse("the lapses add up to more than 1", "Make them smaller");
  return parameters;
}

CategoryPrior read_prior(const Setting& given, const CategoryModel& model,
                         const CategoryDesign& design, CategoryPrior prior) {
  model.for_each_parameter<Interval>(design, [&](std::string_view name, auto member, int count) {
    if (const Setting* setting = given.find(name))
      read_ranges(*setting,
                  name == "sigma" || model.kind == CategoryModel::Kind::by_condition || count == 1,
                  prior.*member);
  });
  if (model.kind != CategoryModel::Kind::by_condition) {
    require_steps(given.find("k"), prior.k,
                  model.kind == CategoryModel::Kind::bayes ? prior.k.size() - 1 : 0);
  }
  if (model.kind != CategoryModel::Kind::bayes && model.power == 0 &&
      std::ranges::min(prior.k, {}, &Interval::low).low < 0) {
    given["k"].refuse("a boundary on |x| cannot be negative", "Start the range at 0 or above");
  }
  if (model.power > 0) require_steps(given.find("m"), prior.m, 0);
  const CategoryParameters least{.lapse = prior.lapse.low,
                                 .lapse_1 = prior.lapse_1.low,
                                 .lapse_4 = prior.lapse_4.low,
                                 .lapse_confidence = prior.lapse_confidence.low,
                                 .lapse_repeat = prior.lapse_repeat.low};
  if (rule_share(least, design.responses) < 0.1)
    given.refuse("the lapses leave the rule too few trials", "Lower their ranges");
  return prior;
}

std::string describe(const CategoryParameters& parameters, const CategoryModel& model,
                     const CategoryDesign& design) {
  std::vector<std::string> entries;
  model.for_each_parameter<double>(design, [&](std::string_view name, auto member, int /*count*/) {
    entries.push_back(fmt::format("{}: {}", name, text_of(parameters.*member)));
  });
  return fmt::to_string(fmt::join(entries, ", "));
}

}  // namespace limen::gabor
