#include "paradigms/custom/grammar.h"

#include <algorithm>

#include "embedded/grammar.h"

namespace limen::custom {
namespace {

template <class Named>
const Named& named(const std::vector<Named>& all, std::string_view name) {
  return all.at(std::ranges::find(all, name, &Named::name) - all.begin());
}

Rule read_rule(const Setting& entry) {
  const std::vector<Setting>& parts = entry.items();
  Rule rule{.name = entry.key(),
            .holds = parts[0].text(),
            .required = parts[1].text() == "required",
            .about = parts[2].text()};
  if (!rule.required && parts[1].text() != "optional") rule.fallback = &parts[1];
  if (parts.size() < 4) return rule;
  const auto limit = [&](std::string_view key) {
    const Setting* given = parts[3].find(key);
    return given != nullptr ? std::optional(given->number()) : std::nullopt;
  };
  rule.above = limit("above");
  rule.least = limit("least");
  rule.most = limit("most");
  rule.steady = parts[3].find("steady") != nullptr;
  return rule;
}

std::vector<Section> read_grammar(const Setting& root) {
  std::vector<Section> sections;
  for (const Setting& entry : root.entries()) {
    Section section{.name = entry.key(), .own = entry["keys"].entries().size()};
    if (const Setting* about = entry.find("about")) section.about = about->text();
    if (const Setting* extends = entry.find("extends")) {
      for (const Setting& base : extends->one_or_more()) {
        section.extends.push_back(base.text());
        std::ranges::copy(named(sections, base.text()).rules, std::back_inserter(section.rules));
      }
    }
    std::ranges::transform(entry["keys"].entries(), std::back_inserter(section.rules), read_rule);
    sections.push_back(std::move(section));
  }
  return sections;
}

}  // namespace

Names Rule::options() const {
  constexpr std::string_view bar = " | ";
  Names words;
  if (holds.find(bar) == std::string::npos) return words;
  for (std::size_t start = 0, end = 0; end != std::string::npos; start = end + bar.size()) {
    end = holds.find(bar, start);
    words.push_back(std::string_view(holds).substr(start, end - start));
  }
  return words;
}

Names Section::keys() const {
  Names names;
  for (const Rule& each : rules) names.push_back(each.name);
  return names;
}

const Rule& Section::rule(std::string_view key) const { return named(rules, key); }

void Section::check(const Setting& setting) const {
  setting.allow(keys());
  for (const Rule& each : rules) {
    if (each.required) static_cast<void>(setting[each.name]);
  }
}

const Setting* Section::find(const Setting& setting, std::string_view key) const {
  const Setting* given = setting.is_map() ? setting.find(key) : nullptr;
  return given != nullptr ? given : rule(key).fallback;
}

const std::vector<Section>& grammar() {
  static const Setting root =
      Setting::parse({"limen's grammar", std::string(embedded::grammar().at("grammar.yaml"))});
  static const std::vector<Section> sections = read_grammar(root);
  return sections;
}

const Section& section(std::string_view name) { return named(grammar(), name); }

bool read_yes(const Setting& setting) {
  return setting.one_of({"yes", "no", "true", "false"}) % 2 == 0;
}

}  // namespace limen::custom
