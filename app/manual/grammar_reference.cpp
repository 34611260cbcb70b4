#include <fmt/format.h>

#include "app/manual/grammar_pages.h"
#include "paradigms/custom/grammar.h"

namespace limen {
namespace {

constexpr std::string_view opening = R"(# Keys of a custom protocol

`limen schema --reference` prints this page from the grammar that the parser follows.
[Custom protocols](custom.md) explains it. Limits are in deg, s, Hz and cycles/deg. A *steady* setting
cannot change while its item is on screen.
)";

std::string holding(const custom::Rule& rule) {
  const Names options = rule.options();
  std::string text = options.empty() ? rule.holds : fmt::format("`{}`", fmt::join(options, "`, `"));
  if (rule.above) text += fmt::format(", above {:g}", *rule.above);
  if (rule.least) text += fmt::format(", from {:g}", *rule.least);
  if (rule.most) text += fmt::format("{} to {:g}", rule.least ? "" : ", up", *rule.most);
  return rule.steady ? text + ", steady" : text;
}

}  // namespace

std::string grammar_reference() {
  std::string page(opening);
  for (const custom::Section& section : custom::grammar()) {
    page += fmt::format("\n## {}\n\n{}", section.name, section.about);
    for (const std::string& base : section.extends)
      page += fmt::format("{0}[{1}](#{1})",
                          &base == section.extends.data() ? " It has the keys of " : " and ", base);
    page += section.extends.empty() ? "\n" : ".\n";
    if (section.own > 0) page += "\n| Key | Holds | Default | Meaning |\n|---|---|---|---|\n";
    for (const custom::Rule& rule : std::span(section.rules).last(section.own)) {
      page += fmt::format("| `{}` | {} | {} | {} |\n", rule.name, holding(rule),
                          rule.fallback != nullptr ? '`' + rule.fallback->text() + '`'
                          : rule.required          ? "*required*"
                                                   : "",
                          rule.about);
    }
  }
  return page;
}

}  // namespace limen
