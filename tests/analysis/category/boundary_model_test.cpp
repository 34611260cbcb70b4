#include "analysis/category/boundary_model.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <numeric>

#include "analysis/category/lapses.h"
#include "paradigms/input/table.h"
#include "tests/support/files.h"
#include "tests/support/property.h"

namespace limen::test {
namespace {

const BoundaryModel& model_named(std::string_view name) {
  return *std::ranges::find(boundary_models(), name, &BoundaryModel::name);
}

double log_likelihood(const Table& data, const nlohmann::json& reference) {
  const nlohmann::json& point = reference["point"];
  const BoundaryParameters parameters{point["sigma"], point["psi"], point["k"],
                                      point.value("m", std::vector<double>{})};
  const Lapses lapses{point.value("lapse", 0.0), point.value("lapse_1", 0.0),
                      point.value("lapse_4", 0.0), point.value("lapse_confidence", 0.0),
                      point["lapse_repeat"]};
  const BoundaryModel& model = model_named(reference["model"].get<std::string>());
  const bool choice_only = reference["responses"] == "choice";
  const double observer = reference["observer"];
  std::optional<std::size_t> previous;
  double sum = 0;
  data.for_each_row([&](const Table::Row& row) {
    if (row.number(0) != observer) return;
    const auto whole = [&](const char* name) {
      return static_cast<std::size_t>(row.number(data.column(name)));
    };
    std::size_t response = whole("Response") - 1;
    if (!choice_only) response = response == 0 ? 4 - whole("Confidence") : 3 + whole("Confidence");
    const auto rule = model.response_probabilities(parameters, whole("Difficulty") - 1,
                                                   row.number(data.column("Orientation")));
    sum += std::log(with_lapses(rule, lapses, previous)[response]);
    previous = response;
  });
  return sum;
}

TEST(BoundaryModel, GivesTheReferenceLikelihoodsOfPublishedObservers) {
  SKIP_WITHOUT(published_data("denison2018.csv"));
  const Table data = Table::read(published_data("denison2018.csv"), {{"Subj_idx"}});
  const auto references =
      nlohmann::json::parse(contents(source_file("tests/reference/category_log_lik.json")));
  ASSERT_EQ(references.size(), 21);
  for (const nlohmann::json& reference : references) {
    EXPECT_NEAR(log_likelihood(data, reference), reference["log_lik"].get<double>(), 1e-4)
        << reference.dump();
  }
}

TEST(BoundaryModel, MatchesAChoiceWorkedByHand) {
  // At 45 deg the noise is 10 + 5, so the boundary is 30 + 2 * 15: Φ(1) − Φ(−7).
  const auto chances = model_named("linear").response_probabilities({{10}, 5, {30}, {2}}, 0, 45);
  EXPECT_NEAR(chances.front(), 0.841344746, 1e-9);
}

TEST(BoundaryModel, GivesProbabilitiesThatSumToOne) {
  for_all([] {
    const double orientation = between(-90, 90);
    const Lapses lapses{between(0, 0.3), between(0, 0.1), between(0, 0.1), between(0, 0.2),
                        between(0, 0.2)};
    for (const BoundaryModel& model : boundary_models()) {
      const auto rule =
          model.response_probabilities(model.typical, whole_between(0, 2), orientation);
      const std::vector<double> chances = with_lapses(rule, lapses, whole_between(0, 1));
      RC_ASSERT(std::ranges::min(chances) >= 0);
      RC_ASSERT(std::abs(std::reduce(chances.begin(), chances.end()) - 1) < 1e-12);
    }
  });
}

}  // namespace
}  // namespace limen::test
