#include "analysis/inference/regions.h"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>

namespace limen {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr std::size_t most_regions = 6;
constexpr int em_rounds = 10;
constexpr Index most_draws = 4000;

/// `before` counts as `steadying` draws.
Region weighted_region(const MatrixXd& draws, const VectorXd& weights, const Region& before,
                       double steadying) {
  const double count = weights.sum();
  const VectorXd centre = draws * weights / count;
  const MatrixXd scaled = (draws.colwise() - centre) * weights.cwiseSqrt().asDiagonal();
  return {centre,
          (scaled * scaled.transpose() + steadying * before.covariance) / (count + steadying),
          count / static_cast<double>(draws.cols()), before.step_size};
}

/// A row for each draw and a column for each region.
MatrixXd memberships(const Regions& regions, const MatrixXd& draws) {
  MatrixXd shares(draws.cols(), regions.size());
  for (Index draw = 0; draw < draws.cols(); ++draw)
    shares.row(draw) = log_memberships(regions, draws.col(draw)).array().exp();
  return shares;
}

}  // namespace

Region::Region(VectorXd middle, MatrixXd shape, double share, double step)
    : centre(std::move(middle)),
      covariance(std::move(shape)),
      root(covariance.llt().matrixL()),
      whitener(
          root.triangularView<Eigen::Lower>().solve(MatrixXd::Identity(root.rows(), root.cols()))),
      weight(share),
      log_volume(root.diagonal().array().log().sum()),
      step_size(step) {}

VectorXd log_memberships(const Regions& regions, const VectorXd& point) {
  Eigen::ArrayXd logs(regions.size());
  for (Index index = 0; index < logs.size(); ++index) {
    const Region& region = regions[index];
    logs[index] = std::log(region.weight) - region.log_volume -
                  (region.whitener * (point - region.centre)).squaredNorm() / 2;
  }
  logs -= logs.maxCoeff();
  return logs - std::log(logs.exp().sum());
}

double log_membership(const Regions& regions, std::size_t region, const VectorXd& point,
                      VectorXd& gradient) {
  if (regions.size() == 1) return 0;
  const VectorXd logs = log_memberships(regions, point);
  for (std::size_t index = 0; index < regions.size(); ++index) {
    const Region& other = regions[index];
    const double pull = std::exp(logs[static_cast<Index>(index)]) - (index == region ? 1 : 0);
    if (std::abs(pull) > 1e-6)
      gradient.noalias() +=
          other.whitener.transpose() * (other.whitener * (pull * (point - other.centre)));
  }
  return logs[static_cast<Index>(region)];
}

Region fit_region(const MatrixXd& draws, const Region& before) {
  return weighted_region(draws, VectorXd::Ones(draws.cols()), before,
                         static_cast<double>(draws.rows()));
}

Regions refine_regions(const MatrixXd& all_draws, const Regions& before, Index slowest_axis) {
  const MatrixXd draws =
      all_draws(Eigen::all, Eigen::seq(0, Eigen::last, all_draws.cols() / (most_draws + 1) + 1));
  const Region whole = fit_region(draws, before.front());
  Regions regions = before;
  MatrixXd shares = memberships(regions, draws);
  VectorXd sorted = draws.row(slowest_axis);
  std::sort(sorted.begin(), sorted.end());
  const Index tail = sorted.size() / 10;
  for (const bool low : {true, false}) {
    if (regions.size() == most_regions) break;
    const auto along = draws.row(slowest_axis).transpose().array();
    const VectorXd inside = low ? VectorXd((along <= sorted[tail]).cast<double>())
                                : VectorXd((along >= sorted[sorted.size() - tail]).cast<double>());
    shares = (1 - inside.array()).matrix().asDiagonal() * shares;
    shares.conservativeResize(Eigen::NoChange, shares.cols() + 1);
    shares.rightCols(1) = inside;
    regions.push_back(whole);
  }
  for (int round = 0; round < em_rounds; ++round) {
    Regions fitted;
    for (Index index = 0; index < shares.cols(); ++index) {
      if (shares.col(index).sum() < static_cast<double>(draws.rows())) continue;
      fitted.push_back(weighted_region(draws, shares.col(index), whole, 1));
      fitted.back().step_size = regions[index].step_size;
    }
    if (fitted.empty()) return {whole};
    regions = std::move(fitted);
    shares = memberships(regions, draws);
  }
  return regions;
}

}  // namespace limen
