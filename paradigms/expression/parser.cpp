#include "paradigms/expression/parser.h"

#include <fmt/core.h>

#include "paradigms/expression/functions.h"

namespace limen::expression {
namespace {

constexpr int most_nesting = 32;
constexpr std::size_t most_characters = 4000;

/// Recursive descent, from the loosest operator to the tightest.
class Parser {
 public:
  Parser(Graph& graph, std::string_view text, const Setting& source, const Resolver& resolve)
      : graph_(graph), rest_(text), source_(source), resolve_(resolve) {}

  Expression whole() {
    if (rest_.size() > most_characters) {
      source_.refuse(fmt::format("the expression has over {} characters", most_characters),
                     "Split it into variables");
    }
    Expression result = either();
    if (!at_end()) refuse_rest();
    return result;
  }

 private:
  using Level = Expression (Parser::*)();

  bool at_end() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    return rest_.empty();
  }

  bool take(std::string_view mark) {
    if (at_end() || lower_case(rest_.substr(0, mark.size())) != mark) return false;
    if (starts_name(mark.front()) && rest_.size() > mark.size() &&
        continues_name(rest_[mark.size()]))
      return false;
    rest_.remove_prefix(mark.size());
    return true;
  }

  [[noreturn]] void refuse_rest() {
    if (at_end()) {
      source_.refuse("the expression ends too soon",
                     "Complete it. Between { } or [ ], one that has a comma needs quotes round it");
    }
    std::string_view remedy = "Check the operators, units and brackets there";
    if (rest_.starts_with('=')) remedy = "Compare with ==";
    if (rest_.starts_with(',')) remedy = "Write decimals with a point";
    if (rest_.starts_with('&') || rest_.starts_with('|') || rest_.starts_with('!'))
      remedy = "Write 'and', 'or' and 'not' as words";
    if (rest_.starts_with('<') || rest_.starts_with('>'))
      remedy = "Join two comparisons with 'and'";
    source_.refuse(fmt::format("the expression makes no sense from '{}'", rest_), remedy);
  }

  Expression nested(Level level) {
    if (++nesting_ > most_nesting) {
      source_.refuse(fmt::format("the expression is nested more than {} deep", most_nesting),
                     "Split it into variables");
    }
    Expression result = (this->*level)();
    --nesting_;
    return result;
  }

  std::optional<std::string_view> take_any(std::initializer_list<std::string_view> marks) {
    for (const std::string_view mark : marks) {
      if (take(mark)) return mark == "−" ? "-" : mark;
    }
    return std::nullopt;
  }

  Expression chain(std::initializer_list<std::string_view> marks, Level operand,
                   bool repeats = true) {
    Expression left = (this->*operand)();
    while (const std::optional<std::string_view> mark = take_any(marks)) {
      left = call(graph_, *mark, {left, (this->*operand)()}, source_);
      if (!repeats) break;
    }
    return left;
  }

  Expression either() { return chain({"or"}, &Parser::both); }
  Expression both() { return chain({"and"}, &Parser::denial); }
  Expression denial() {
    return take("not") ? call(graph_, "not", {nested(&Parser::denial)}, source_) : comparison();
  }
  Expression comparison() { return chain({"==", "!=", "<=", ">=", "<", ">"}, &Parser::sum, false); }
  Expression sum() { return chain({"+", "-", "−"}, &Parser::product); }
  Expression product() { return chain({"*", "/"}, &Parser::signed_power); }

  Expression signed_power() {
    if (const std::optional<std::string_view> sign = take_any({"+", "-", "−"})) {
      const Expression operand = nested(&Parser::signed_power);
      return sign == "+" ? operand : call(graph_, "-a", {operand}, source_);
    }
    const Expression base = term();
    return take("^") ? call(graph_, "^", {base, nested(&Parser::signed_power)}, source_) : base;
  }

  Expression term() {
    if (at_end()) refuse_rest();
    if (const std::optional<Literal> literal = leading_quantity(rest_, graph_.nominal)) {
      rest_.remove_prefix(literal->length);
      return graph_.constant(literal->value, literal->type);
    }
    if (take("(")) {
      Expression inner = nested(&Parser::either);
      if (!take(")")) refuse_rest();
      return inner;
    }
    if (const char quote = rest_.front(); quote == '\'' || quote == '"') {
      const std::size_t end = rest_.find(quote, 1);
      if (end == std::string_view::npos) source_.refuse("a quote is not closed", "Close it");
      const std::string word(rest_.substr(1, end - 1));
      rest_.remove_prefix(end + 1);
      return graph_.word(word);
    }
    if (!starts_name(rest_.front())) refuse_rest();
    const std::string name(rest_.begin(), std::ranges::find_if_not(rest_, continues_name));
    rest_.remove_prefix(name.size());
    if (!take("(")) return resolve_(name);
    std::vector<Expression> arguments;
    do {
      arguments.push_back(nested(&Parser::either));
    } while (take(","));
    if (!take(")")) refuse_rest();
    return call(graph_, lower_case(name), std::move(arguments), source_);
  }

  Graph& graph_;
  std::string_view rest_;
  const Setting& source_;
  const Resolver& resolve_;
  int nesting_ = 0;
};

}  // namespace

Expression parse(Graph& graph, std::string_view text, const Setting& source,
                 const Resolver& resolve) {
  return Parser(graph, text, source, resolve).whole();
}

}  // namespace limen::expression
