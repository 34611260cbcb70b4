#include "paradigms/custom/words.h"

#include <fmt/core.h>

namespace limen::custom {

Template::Template(const Setting& setting, Scope& scope, unsigned allowed, bool exact)
    : source_(&setting), exact_(exact) {
  // Without quotes, YAML takes {letter} for a mapping.
  const bool bare =
      setting.is_map() && setting.entries().size() == 1 && !setting.entries().front().is_text();
  std::string rest = bare ? '{' + setting.entries().front().key() + '}' : trimmed(setting.text());
  if (!bare && rest.size() > 1 && scope.find(rest) != nullptr) {
    setting.refuse(fmt::format("this is the word '{}', and not the variable's value", rest),
                   fmt::format("Write \"{{{}}}\", or rename the variable", rest));
  }
  if (rest.starts_with("if(") || rest.starts_with("pick(") || rest.starts_with("nth("))
    setting.refuse("this would be shown letter for letter", fmt::format("Write \"{{{}}}\"", rest));
  for (std::size_t open = rest.find('{'); open != std::string::npos; open = rest.find('{')) {
    const std::size_t close = rest.find('}', open);
    if (close == std::string::npos) setting.refuse("a '{' is not closed", "Write {NAME}");
    texts_.push_back(rest.substr(0, open));
    fields_.push_back(
        scope.spelling(trimmed(rest.substr(open + 1, close - open - 1)), setting, allowed));
    rest.erase(0, close + 1);
  }
  texts_.push_back(rest);
}

unsigned Template::uses() const {
  unsigned all = 0;
  for (const Expression& field : fields_) all |= field.uses;
  return all;
}

std::vector<std::string> Template::spellings(const Expression& field,
                                             Evaluation& evaluation) const {
  const Range range = evaluation(field);
  const expression::Graph& graph = evaluation.graph();
  std::vector<std::string> found;
  if (field.type.sort == expression::Type::Sort::text) {
    for (auto word = field.type.words.lower_bound(static_cast<int>(range.low));
         word != field.type.words.end() && *word <= range.high; ++word)
      found.push_back(graph.words[*word]);
    return found;
  }
  if (exact_ && !range.is_point())
    throw Doubt(*source_, "a number in it names no file", "Use a factor, or a whole number");
  for (const double end : {range.low, range.high}) {
    found.push_back(field.type.sort == expression::Type::Sort::number
                        ? fmt::format("{:.12g}", end)
                        : graph.text_for(end, field.type));
    if (range.is_point()) return found;
  }
  // As wide as any number between the two.
  found.emplace_back("-0.000888888888888");
  return found;
}

std::vector<std::string> Template::candidates(Evaluation& evaluation) const {
  constexpr std::size_t most_at_once = 10'000;
  std::vector<std::string> all{texts_.front()};
  for (std::size_t field = 0; field < fields_.size(); ++field) {
    const std::vector<std::string> words = spellings(fields_[field], evaluation);
    if (all.size() * words.size() > most_at_once)
      throw Doubt(*source_, "one of its very many forms cannot be shown",
                  "Use fewer variables in it");
    std::vector<std::string> longer;
    for (const std::string& start : all) {
      for (const std::string& word : words) longer.push_back(start + word + texts_[field + 1]);
    }
    all = std::move(longer);
  }
  evaluation.spend(100 * all.size());
  return all;
}

}  // namespace limen::custom
