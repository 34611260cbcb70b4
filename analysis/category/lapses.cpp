#include "analysis/category/lapses.h"

#include <cmath>
#include <numeric>

namespace limen {

double Lapses::keep(std::size_t responses) const {
  if (responses == 2) return 1 - choice - repeat;
  const double levels = static_cast<double>(responses) / 2;
  return 1 - levels * (lowest + highest) / 2 - confidence - repeat;
}

std::vector<double> with_lapses(const std::vector<double>& rule, const Lapses& lapses,
                                std::optional<std::size_t> previous) {
  const std::size_t levels = rule.size() / 2;
  const auto count = static_cast<double>(levels);
  const double first = std::reduce(rule.data(), rule.data() + levels);
  std::vector<double> mixed;
  for (std::size_t response = 0; response < rule.size(); ++response) {
    double p = lapses.keep(rule.size()) * rule[response];
    if (response == previous) p += lapses.repeat;
    if (levels == 1) {
      p += lapses.choice / 2;
    } else {
      const bool chose_first = response < levels;
      const auto step =
          static_cast<double>(chose_first ? levels - 1 - response : response - levels);
      p += std::lerp(lapses.lowest, lapses.highest, step / (count - 1)) / 2 +
           lapses.confidence * (chose_first ? first : 1 - first) / count;
    }
    mixed.push_back(p);
  }
  return mixed;
}

}  // namespace limen
