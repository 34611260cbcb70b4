#include "app/data/condition_tests.h"

#include <fmt/core.h>

#include <algorithm>

#include "paradigms/input/text.h"

namespace limen {

std::optional<ConditionTests> test_conditions(const std::string& measure,
                                              const std::vector<Value>& conditions,
                                              std::vector<std::vector<double>> observers,
                                              std::vector<std::string>& notes) {
  const std::size_t count = conditions.size();
  const std::size_t lacking =
      std::erase_if(observers, [&](const std::vector<double>& row) { return row.size() < count; });
  const std::optional<Anova> anova = repeated_measures_anova(observers);
  if (!anova) return std::nullopt;
  ConditionTests tests{measure, static_cast<int>(observers.size()), *anova};
  // With many conditions, only neighbours are compared.
  for (std::size_t gap = 1; gap < (count > 4 ? 2 : count); ++gap) {
    for (std::size_t first = 0; first + gap < count; ++first) {
      std::vector<double> differences(observers.size());
      std::ranges::transform(observers, differences.begin(),
                             [&](const auto& row) { return row[first] - row[first + gap]; });
      if (const std::optional<TTest> test = t_test(differences))
        tests.pairs.push_back({conditions[first], conditions[first + gap], *test});
    }
  }
  if (lacking > 0) {
    notes.push_back(fmt::format("The tests of {} leave out {} with an empty condition.", measure,
                                counted(lacking, "observer")));
  }
  return tests;
}

}  // namespace limen
