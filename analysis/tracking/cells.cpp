#include "analysis/tracking/cells.h"

#include <algorithm>

namespace limen::tracking {

void Tally::add(const Condition& condition, std::size_t speed, const Count& count) {
  add_count(counts_[{speed, condition}], count);
}

std::vector<Cell> Tally::cells() const {
  std::vector<Cell> all;
  for (const auto& [key, counts] : counts_) all.push_back({key.second, key.first, counts});
  return all;
}

void add_count(Counts& counts, const Count& count) {
  auto place = std::ranges::lower_bound(counts, count.level, {}, &Count::level);
  if (place == counts.end() || place->level != count.level)
    place = counts.insert(place, {count.level});
  place->yes += count.yes;
  place->trials += count.trials;
}

}  // namespace limen::tracking
