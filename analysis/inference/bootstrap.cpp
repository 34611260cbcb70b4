#include "analysis/inference/bootstrap.h"

#include <algorithm>
#include <boost/random/mersenne_twister.hpp>
#include <boost/random/uniform_int_distribution.hpp>

#include "analysis/statistics/quantile.h"

namespace limen {

Estimate bootstrap_mean(std::span<const double> values, std::uint64_t seed) {
  boost::random::mt19937_64 bits(seed);
  boost::random::uniform_int_distribution<std::size_t> any(0, values.size() - 1);
  std::vector<double> means(20'000);
  for (double& mean : means) {
    for (std::size_t count = 0; count < values.size(); ++count) mean += values[any(bits)];
    mean /= static_cast<double>(values.size());
  }
  std::ranges::sort(means);
  return {quantile(means, 0.5), quantile(means, 0.025), quantile(means, 0.975)};
}

}  // namespace limen
