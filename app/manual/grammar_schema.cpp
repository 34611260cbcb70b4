#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/manual/grammar_pages.h"
#include "paradigms/custom/grammar.h"

namespace limen {
namespace {

using custom::Rule;
using custom::Section;

Json scalar() { return {{"type", {"string", "number", "boolean"}}}; }

Json reference_to(std::string_view name) {
  return {{"$ref", "#/definitions/" + std::string(name)}};
}

/// For what a rule holds, such as "map of list or factor".
Json shape_of(std::string_view holds) {
  constexpr std::string_view map = "map of ";
  constexpr std::string_view list = "list of ";
  constexpr std::string_view either = " or ";
  if (holds.starts_with(map))
    return {{"type", "object"}, {"additionalProperties", shape_of(holds.substr(map.size()))}};
  if (holds.starts_with(list))
    return {{"type", "array"}, {"items", shape_of(holds.substr(list.size()))}};
  if (const std::size_t split = holds.find(either); split != std::string_view::npos)
    return {{"anyOf",
             {shape_of(holds.substr(0, split)), shape_of(holds.substr(split + either.size()))}}};
  if (holds == "list") return {{"type", "array"}};
  if (holds == "anything") return Json::object();
  // The section "text" is a kind of item.
  const bool is_section =
      holds != "text" && std::ranges::count(custom::grammar(), holds, &Section::name) > 0;
  return is_section ? reference_to(holds) : scalar();
}

Json property_for(const Rule& rule) {
  const Names options = rule.options();
  // Editors offer the words, but another letter case or an expression may do too.
  Json json =
      options.empty() ? shape_of(rule.holds) : Json{{"anyOf", {{{"enum", options}}, scalar()}}};
  // In draft 7, nothing beside a reference counts.
  if (json.contains("$ref")) json = {{"allOf", {json}}};
  json["description"] = rule.holds + (rule.about.empty() ? "" : ". " + rule.about);
  if (rule.fallback != nullptr) json["default"] = rule.fallback->text();
  return json;
}

Json definition_of(const Section& section) {
  Json json{{"type", "object"}, {"description", section.about}, {"additionalProperties", false}};
  for (const Rule& rule : section.rules) {
    json["properties"][rule.name] = property_for(rule);
    if (rule.required) json["required"].push_back(rule.name);
  }
  return json;
}

/// An item's keys depend on its kind.
Json any_item() {
  Json json{{"type", "object"}, {"required", {"kind"}}};
  for (const std::string_view kind : custom::kinds_of_item()) {
    json["properties"]["kind"]["enum"].push_back(kind);
    json["allOf"].push_back(
        {{"if", {{"properties", {{"kind", {{"const", kind}}}}}, {"required", {"kind"}}}},
         {"then", reference_to(kind)}});
  }
  return json;
}

}  // namespace

Json grammar_schema() {
  Json json{{"$schema", "http://json-schema.org/draft-07/schema#"},
            {"title", "A custom protocol for limen"}};
  json.update(definition_of(custom::section("protocol")));
  for (const Section& section : custom::grammar()) {
    if (section.name != "protocol")
      json["definitions"][section.name] =
          section.name == "item" ? any_item() : definition_of(section);
  }
  return json;
}

}  // namespace limen
