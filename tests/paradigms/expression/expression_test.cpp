#include <gmock/gmock.h>

#include <cmath>

#include "analysis/statistics/mean.h"
#include "paradigms/expression/evaluation.h"
#include "paradigms/expression/parser.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using namespace expression;
using testing::HasSubstr;

/// An expression with no variables, at 100 Hz.
struct Compiled {
  explicit Compiled(const std::string& text) : source(Setting::of_option("x", text)) {
    graph.nominal = {100};
    value = parse(graph, text, source, [&](const std::string& name) -> Expression {
      source.refuse("there is no variable " + name, "Remove it");
    });
  }

  /// With every draw at this share of its range.
  [[nodiscard]] double at(double share = 0.5) const {
    return Evaluation(graph, std::vector(graph.choices.size(),
                                         exactly(std::floor(share * Choice::fine))))(value)
        .low;
  }

  [[nodiscard]] Mean moments() const {
    constexpr int count = 6000;
    Mean mean;
    for (int index = 0; index < count; ++index) mean.add(at((index + 0.5) / count));
    return mean;
  }

  Setting source;
  Graph graph;
  Expression value;
};

TEST(Expression, FollowsArithmeticAndItsUnits) {
  const std::vector<std::tuple<const char*, double, const char*>> cases{
      {"1 + 2 * 3 - 4 / 8", 6.5, ""},
      {"-2 ^ 2", -4, ""},
      {"2 ^ 3 ^ 2", 512, ""},
      {"2 ^ -1", 0.5, ""},
      {"10 - 3 - 2", 5, ""},
      {"35%", 0.35, ""},
      {"30 arcmin + 1 DEG", 1.5, "deg"},
      {"3 frames + 20 ms", 0.05, "s"},
      {"4 deg/s * 500 ms", 2, "deg"},
      {"6 Hz / 2 cycles/deg", 3, "deg/s"},
      {"1 / (4 cpd)", 0.25, "deg"},
      {"sqrt(3 deg * 12 deg)", 6, "deg"},
      {"hypot(3 deg, 4 deg)", 5, "deg"},
      {"sin(30 deg) + cos(180 deg)", -0.5, ""},
      {"atan2(1, -1)", 135, "deg"},
      {"mod(-10 deg, 360 deg)", 350, "deg"},
      {"wrap(170 deg, 180 deg)", -10, "deg"},
      {"floor(0.3 / 0.1) + round(2.5)", 6, ""},
      {"min(3, 1, 2) + max(0, abs(-4))", 5, ""},
      {"ln(exp(2)) + log10(1000)", 5, ""},
      {"if(3 * 0.1 s == 300 ms and not 1 > 2, 1 deg, 0)", 1, "deg"},
      {"if('a' != 'a' or 2 <= 2, 7, 1 / 0)", 7, ""}};
  for (const auto& [text, value, unit] : cases) {
    const Compiled compiled(text);
    EXPECT_NEAR(compiled.at(), value, 1e-12) << text;
    EXPECT_EQ(base_unit(compiled.value.type.dimension), unit) << text;
  }
}

TEST(Expression, IsRefusedWithItsCause) {
  const std::vector<std::pair<std::string, const char*>> cases{
      {"1 deg + 1 s", "one is a value in deg and another a value in s"},
      {"2 deg + 1", "a plain number"},
      {"sin(1)", "Give an angle"},
      {"ln(2 deg)", "Divide it by its unit"},
      {"2 deg ^ 0.5", "whole power"},
      {"1 = 1", "Compare with =="},
      {"0,5", "Write decimals with a point"},
      {"1 < 2 < 3", "Join two comparisons"},
      {"(1 + 2", "ends too soon"},
      {"unifrom(0, 1)", "Did you mean 'uniform'"},
      {"uniform(1)", "Write uniform(low, high)"},
      {"'a' == 'A'", "never the same"},
      {"system('date')", "there is no function 'system'"},
      {"$(date)", "makes no sense"},
      {std::string(500, '(') + '1' + std::string(500, ')'), "nested more than 32 deep"},
      {std::string(5000, '1'), "over 4000 characters"}};
  for (const auto& each : cases)
    EXPECT_THAT(refusal([&] { const Compiled compiled(each.first); }), HasSubstr(each.second))
        << each.first;
}

TEST(Distributions, HaveTheirMomentsAndLimits) {
  const std::vector<std::tuple<const char*, double, double>> cases{
      {"uniform(2, 8)", 5, std::sqrt(3)},
      {"integer(1, 6)", 3.5, std::sqrt(35.0 / 12)},
      {"ln(log_uniform(1, 100))", std::log(10), std::log(100) / std::sqrt(12)},
      {"normal(10, 2)", 10, 2},
      // The half-normal, and an exponential that is hardly cut.
      {"normal(0, 1, 0, 9)", std::sqrt(2 / M_PI), std::sqrt(1 - 2 / M_PI)},
      {"exponential(2, 1, 100)", 3, 2},
      // Five whole frames, each as likely.
      {"uniform(100 ms, 140 ms) / 1 frame", 12, std::sqrt(2)}};
  for (const auto& [text, mean, sd] : cases) {
    const Mean found = Compiled(text).moments();
    EXPECT_NEAR(found.value().value(), mean, 0.002) << text;
    EXPECT_NEAR(found.sd(), sd, 0.004) << text;
  }
  EXPECT_EQ(Compiled("integer(1, 6)").at(0), 1);
  EXPECT_EQ(Compiled("integer(1, 6)").at(1 - 1e-12), 6);
}

std::string any_expression(int depth) {
  if (depth == 0) {
    const std::string low = std::to_string(whole_between(-5, 5));
    return whole_between(0, 2) == 0 ? low : "uniform(" + low + ", " + low + " + 3)";
  }
  const std::vector<std::vector<std::string>> forms{{"(", " + ", ")"},
                                                    {"(", " - ", ")"},
                                                    {"(", " * ", ")"},
                                                    {"(", " / (1 + abs(", ")))"},
                                                    {"min(", ", ", ")"},
                                                    {"hypot(", ", ", ")"},
                                                    {"(sin(50 deg * ", ") * ", ")"},
                                                    {"(wrap(", ", 3) + (", ") ^ 2)"},
                                                    {"(atan2(", ", ", ") / 90 deg)"},
                                                    {"if(", " < ", ", 1, 2)"},
                                                    {"(floor(", ") - (", ") ^ 3)"}};
  const auto& form = forms[whole_between(0, static_cast<int>(forms.size()) - 1)];
  const std::string first = any_expression(depth - 1);
  return form[0] + first + form[1] + any_expression(depth - 1) + form[2];
}

// All that `check` promises rests on this.
TEST(Expression, NeverLeavesTheRangeThatWasWorkedOutForIt) {
  for_all([] {
    const Compiled compiled(any_expression(3));
    std::vector<Range> box;
    while (box.size() < compiled.graph.choices.size())
      box.push_back(spanning(std::floor(between(0, Choice::fine - 1)),
                             std::floor(between(0, Choice::fine - 1))));
    const Range range = Evaluation(compiled.graph, box)(compiled.value);
    for (int trial = 0; trial < 20; ++trial) {
      std::vector<Range> point = box;
      for (Range& choice : point) choice = exactly(std::floor(between(choice.low, choice.high)));
      const Range value = Evaluation(compiled.graph, point)(compiled.value);
      RC_ASSERT(value.is_point());
      RC_ASSERT(!clearly_less(value.low, range.low) && !clearly_less(range.high, value.low));
    }
  });
}

}  // namespace
}  // namespace limen::test
