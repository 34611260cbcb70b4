#include "analysis/inference/diagnostics.h"

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/statistics/normal.h"
#include "analysis/statistics/quantile.h"

namespace limen {
namespace {

/// A column for each half of a chain.
using Halves = Eigen::MatrixXd;

Halves split(std::span<const double> draws, std::size_t chains) {
  const auto length = static_cast<Eigen::Index>(draws.size() / chains);
  const Eigen::Map<const Halves> whole(draws.data(), length, static_cast<Eigen::Index>(chains));
  Halves halves(length / 2, 2 * chains);
  halves << whole.topRows(length / 2), whole.bottomRows(length / 2);
  return halves;
}

/// The normal quantile of each rank and half rank. All of a fit's parameters need the same ones.
double score(std::size_t twice_rank, std::size_t count) {
  thread_local std::vector<double> scores;
  if (scores.size() != 2 * count + 1) scores.assign(2 * count + 1, NAN);
  double& found = scores[twice_rank];
  if (std::isnan(found)) {
    const double share =
        (static_cast<double>(twice_rank) / 2 - 0.375) / (static_cast<double>(count) + 0.25);
    found = normal_quantile(share);
  }
  return found;
}

Halves rank_normalised(Halves draws) {
  std::vector<std::pair<double, double*>> order;
  order.reserve(draws.size());
  for (double& draw : draws.reshaped()) order.emplace_back(draw, &draw);
  std::ranges::sort(order, {}, &std::pair<double, double*>::first);
  for (std::size_t first = 0, end = 0; first < order.size(); first = end) {
    while (end < order.size() && order[end].first == order[first].first) ++end;
    for (std::size_t tied = first; tied < end; ++tied)
      *order[tied].second = score(first + end + 1, order.size());
  }
  return draws;
}

struct Spread {
  Halves centred;
  double within, pooled;

  explicit Spread(const Halves& draws) {
    const auto length = static_cast<double>(draws.rows());
    const auto chains = static_cast<double>(draws.cols());
    const Eigen::RowVectorXd means = draws.colwise().mean();
    centred = draws.rowwise() - means;
    within = centred.squaredNorm() / (length - 1) / chains;
    pooled = within * (length - 1) / length +
             (means.array() - means.mean()).square().sum() / (chains - 1);
  }

  [[nodiscard]] double rhat() const { return within > 0 ? std::sqrt(pooled / within) : INFINITY; }

  [[nodiscard]] double correlation(Eigen::Index lag) const {
    const Eigen::Index overlap = centred.rows() - lag;
    const double covariance =
        centred.topRows(overlap).cwiseProduct(centred.bottomRows(overlap)).sum() /
        static_cast<double>(centred.size());
    return lag == 0 ? 1 : 1 - (within - covariance) / pooled;
  }

  /// By Geyer's initial monotone sequence. It usually ends within a few lags, so no FFT is needed.
  [[nodiscard]] double effective_size() const {
    if (within <= 0) return 0;
    double time = -1;
    double least = INFINITY;
    for (Eigen::Index lag = 0;; lag += 2) {
      const double even = correlation(lag);
      const double pair = even + correlation(lag + 1);
      if (pair <= 0 || lag >= centred.rows() - 5) {
        time += pair >= 0 ? even : std::max(even, 0.0);
        break;
      }
      least = std::min(least, pair);
      time += 2 * least;
    }
    const auto size = static_cast<double>(centred.size());
    return size / std::max(time, 1 / std::log10(size));
  }
};

}  // namespace

Diagnostics diagnose(std::span<const double> draws, std::size_t chains) {
  std::vector<double> sorted(draws.begin(), draws.end());
  std::ranges::sort(sorted);
  const Halves halves = split(draws, chains);
  const Spread bulk(rank_normalised(halves));
  const Spread folded(rank_normalised((halves.array() - quantile(sorted, 0.5)).abs()));
  const auto tail_size = [&](double share) {
    return Spread((halves.array() <= quantile(sorted, share)).cast<double>()).effective_size();
  };
  return {std::max(bulk.rhat(), folded.rhat()), bulk.effective_size(),
          std::min(tail_size(0.05), tail_size(0.95))};
}

Diagnostics worst(std::span<const Diagnostics> all) {
  return {std::ranges::max(all, {}, &Diagnostics::rhat).rhat,
          std::ranges::min(all, {}, &Diagnostics::ess_bulk).ess_bulk,
          std::ranges::min(all, {}, &Diagnostics::ess_tail).ess_tail};
}

}  // namespace limen
