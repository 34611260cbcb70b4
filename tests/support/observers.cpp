#include "tests/support/observers.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace limen::test {
namespace {

int boundaries_below(double measured, const CategoryParameters& observer, double uncertainty) {
  int count = 0;
  for (std::size_t r = 0; r < 7; ++r)
    if (measured > observer.k[r] + (observer.m.empty() ? 0 : observer.m[r] * uncertainty)) ++count;
  return count;
}

}  // namespace

std::vector<CategoryTrial> acted_trials(const CategoryParameters& observer, int power, int count,
                                        std::mt19937_64& bits) {
  // Ways to answer: a guess at confidence 1 to 4, a random confidence, a repeat, and the rule.
  std::vector<double> ways;
  for (const double share : {0.0, 1.0 / 3, 2.0 / 3, 1.0})
    ways.push_back(std::lerp(observer.lapse_1, observer.lapse_4, share));
  ways.insert(ways.end(), {observer.lapse_confidence, observer.lapse_repeat});
  ways.push_back(1 - std::reduce(ways.begin(), ways.end()));
  std::normal_distribution<double> normal;
  std::vector<CategoryTrial> trials;
  while (std::ssize(trials) < count) {
    CategoryTrial trial{static_cast<int>(trials.size() % 3),
                        normal(bits) * (bits() % 2 == 0 ? 3 : 12)};
    const double sigma = observer.sigma[trial.condition] +
                         observer.psi * std::abs(std::sin(M_PI * trial.orientation / 90));
    const double measured = std::abs(trial.orientation + sigma * normal(bits));
    trial.response = boundaries_below(measured, observer, power > 0 ? std::pow(sigma, power) : 0);
    const int way = std::discrete_distribution<int>(ways.begin(), ways.end())(bits);
    if (way < 4) trial.response = bits() % 2 == 0 ? 3 - way : 4 + way;
    if (way == 4) trial.response = trial.response / 4 * 4 + static_cast<int>(bits() % 4);
    if (way == 5 && trials.empty()) continue;
    if (way == 5) trial.response = trials.back().response;
    trial.repeats = !trials.empty() && trial.response == trials.back().response;
    trials.push_back(trial);
  }
  return trials;
}

}  // namespace limen::test
