#include <gmock/gmock.h>

#include "tests/support/custom.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Pair;

/// How many trials have each combination of these values.
std::map<std::string, int> tally(const std::vector<Trial>& trials, const Names& names) {
  std::map<std::string, int> counts;
  for (const Trial& trial : trials) {
    std::string key;
    for (const std::string_view name : names)
      key += (key.empty() ? "" : " ") + text_of(trial.values.at(std::string(name)));
    ++counts[key];
  }
  return counts;
}

Protocol with_factor(const std::string& factor, int trials) {
  return protocol_from(custom_with({{"variables:", "  " + factor + "\nvariables:"},
                                    {"trials: 12", "trials: " + std::to_string(trials)}}));
}

TEST(Factors, AreCrossedInTheirProportionsInEveryBlock) {
  for_all([] {
    const int first = whole_between(1, 4);
    const int second = whole_between(1, 3);
    const int rounds = whole_between(1, 2);
    const Protocol protocol =
        with_factor("cue: {levels: [a, b], weights: [" + std::to_string(first) + ", " +
                        std::to_string(second) + "]}",
                    2 * rounds * (first + second));
    const std::map<std::string, int> wanted{{"a left", rounds * first},
                                            {"a right", rounds * first},
                                            {"b left", rounds * second},
                                            {"b right", rounds * second}};
    RC_ASSERT(tally(trials_of(protocol), {"cue", "side"}) == wanted);
  });
}

/// The level of `speed` in each block, which must be the same throughout it.
std::string order_for(const Protocol& protocol, int observer) {
  std::string order;
  for (const Trial& trial : trials_of(protocol, 'S' + std::to_string(observer))) {
    if (trial.place.block > std::ssize(order)) order += text_of(trial.values.at("speed"));
    EXPECT_EQ(order.substr(order.size() - 1), text_of(trial.values.at("speed")));
  }
  return order;
}

TEST(Factors, CounterbalancedPutEachLevelInEachPlaceAndAfterEachOtherEquallyOften) {
  for (const auto& [levels, count] : {std::pair{"[a, b, c, d]", 4}, {"[a, b, c]", 3}}) {
    const Protocol protocol =
        with_factor(std::string("speed: {order: counterbalanced, levels: ") + levels + '}', 2);
    std::map<std::string, int> pairs;
    std::map<std::pair<int, char>, int> places;
    for (int observer = 1; observer <= 2 * count; ++observer) {
      const std::string order = order_for(protocol, observer);
      for (int place = 0; place < count; ++place) ++places[{place, order.at(place)}];
      for (int place = 1; place < count; ++place) ++pairs[order.substr(place - 1, 2)];
    }
    EXPECT_THAT(places, AllOf(testing::SizeIs(count * count), testing::Each(Pair(testing::_, 2))));
    EXPECT_THAT(pairs,
                AllOf(testing::SizeIs(count * (count - 1)), testing::Each(Pair(testing::_, 2))));
  }
}

TEST(Factors, BlockedAreShuffledAndThoseBetweenObserversGoInTurn) {
  const Protocol blocked = with_factor("speed: {order: blocked, levels: [a, b, c]}", 2);
  std::set<std::string> orders;
  for (int observer = 1; observer <= 40; ++observer) orders.insert(order_for(blocked, observer));
  EXPECT_THAT(orders, ElementsAre("abc", "acb", "bac", "bca", "cab", "cba"));

  const Protocol between =
      with_factor("speed: {order: between observers, levels: [a, b], weights: [2, 1]}", 2);
  std::string groups;
  for (int observer = 1; observer <= 6; ++observer) groups += order_for(between, observer);
  EXPECT_EQ(groups, "aabaab");
}

std::map<std::string, int> rows_of(const std::string& csv) {
  return tally(
      trials_of(protocol_beside(custom_with({{"variables:\n  contrast: 0.2", "conditions: c.csv"}}),
                                {{"c.csv", csv}})),
      {"label", "contrast"});
}

TEST(ConditionsFile, IsReadAlikeHoweverItWasSaved) {
  for (const char* csv :
       {"label,contrast\ncafé,0.5\n", "\xEF\xBB\xBFlabel,contrast\r\ncafé,0.5",
        "label;contrast\ncafé;0.5\n", "Label;Contrast\ncafé;0,5\n",
        "label\tcontrast (%)\ncafé\t50\n", "My conditions\n\nlabel,contrast,\n\"café\", 0.5 ,\n"})
    EXPECT_THAT(rows_of(csv), ElementsAre(Pair("café 0.5", 12))) << csv;
}

TEST(ConditionsFile, KeepsLabelsAsTheyAre) {
  EXPECT_THAT(rows_of("label;contrast\n0,1;0,5\n"), ElementsAre(Pair("0,1 0.5", 12)));
  EXPECT_THAT(rows_of("label,contrast\n01.jpg,0.5\n1e3,0.5\n"),
              ElementsAre(Pair("01.jpg 0.5", 6), Pair("1e3 0.5", 6)));
  EXPECT_THAT(rows_of("label,contrast\n007,0.5\n7,0.5\n1e3,0.5\n"),
              ElementsAre(Pair("007 0.5", 4), Pair("1e3 0.5", 4), Pair("7 0.5", 4)));
}

TEST(ConditionsFile, SkipsEmptyRowsAndWeighsTheRest) {
  std::string csv = "label,contrast,weight\na,0.1,1\nb,0.2,2\nc,0.3,3\n";
  for (int row = 0; row < 30; ++row) csv += "\n,,\n";
  EXPECT_THAT(rows_of(csv), ElementsAre(Pair("a 0.1", 2), Pair("b 0.2", 4), Pair("c 0.3", 6)));
}

TEST(ConditionsFile, IsRefusedWithTheLineOfABadRow) {
  const auto refused = [](const std::string& rows) {
    return refusal([&] { rows_of("label,contrast\nb,0.1\n" + rows); });
  };
  EXPECT_THAT(refused("a,0,5\n"), HasSubstr("c.csv:3:"));
  EXPECT_THAT(refused("a,\n"), AllOf(HasSubstr("c.csv:3:"), HasSubstr("contrast")));
  EXPECT_THAT(refused("a,O.5\n"), HasSubstr("'O.5' at c.csv:3 is not a number"));
  EXPECT_THAT(refused("a,1.5\n"), HasSubstr("contrast is 1.5"));
}

}  // namespace
}  // namespace limen::test
