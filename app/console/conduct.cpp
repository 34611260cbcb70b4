#include "app/console/conduct.h"

#include <fmt/core.h>

#include <algorithm>

namespace limen {

std::vector<std::string> conduct_warnings(std::span<const AttemptNews> answered) {
  // An observer at 66%, as these designs have, does so badly in one stretch of 500.
  constexpr std::size_t for_chance = 80;
  constexpr std::size_t for_one_key = 15;
  constexpr std::size_t for_haste = 20;
  constexpr int most_early = 4;
  const auto count_in_last = [&](std::size_t trials, auto wanted) {
    return static_cast<std::size_t>(
        std::ranges::count_if(answered.last(std::min(trials, answered.size())), wanted));
  };
  std::vector<std::string> warnings;
  // In plain detection, say, one key is all that there is.
  const auto is_choice = [](const AttemptNews& news) { return chance_in(news.row).has_value(); };
  double by_luck = 0;
  for (const AttemptNews& news : answered.last(std::min(for_chance, answered.size())))
    by_luck += chance_in(news.row).value_or(0);
  if (const std::size_t right =
          count_in_last(for_chance, [](const AttemptNews& news) { return news.attempt.correct; });
      answered.size() >= for_chance && by_luck > 0 && static_cast<double>(right) <= by_luck)
    warnings.push_back(fmt::format(
        "At chance: {} of the last {} answers were right. Does the observer know the keys?", right,
        for_chance));
  if (count_in_last(for_one_key, [&](const AttemptNews& news) {
        return news.key == answered.back().key && is_choice(news);
      }) == for_one_key)
    warnings.push_back(fmt::format("Stuck on one key: the last {} answers were all '{}'.",
                                   for_one_key, answered.back().key));
  if (const std::size_t early =
          count_in_last(for_haste, [](const AttemptNews& news) { return news.early; });
      early > most_early)
    warnings.push_back(fmt::format(
        "Too early: {} of the last {} trials had a key before the stimulus could have been seen.",
        early, std::min(for_haste, answered.size())));
  return warnings;
}

}  // namespace limen
