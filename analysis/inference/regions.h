#pragma once

#include <Eigen/Core>
#include <vector>

namespace limen {

/// A part of a distribution that is roughly normal.
struct Region {
  Region(Eigen::VectorXd middle, Eigen::MatrixXd shape, double share = 1, double step = 0.3);

  Eigen::VectorXd centre;
  /// The inverse mass matrix for trajectories here; its Cholesky factor, and the inverse of that.
  Eigen::MatrixXd covariance, root, whitener;
  double weight, log_volume;
  double step_size;
};

using Regions = std::vector<Region>;

/// The log of the chance that a point belongs to each region, as in a mixture of normals.
Eigen::VectorXd log_memberships(const Regions& regions, const Eigen::VectorXd& point);
/// The same for one region. Adds its gradient to `gradient`.
double log_membership(const Regions& regions, std::size_t region, const Eigen::VectorXd& point,
                      Eigen::VectorXd& gradient);

/// One region for all the draws, which are columns. `before` steadies it where they are few.
Region fit_region(const Eigen::MatrixXd& draws, const Region& before);

/// Refits the regions by EM, with new ones at both ends of the axis on which the chains mix worst.
Regions refine_regions(const Eigen::MatrixXd& draws, const Regions& before,
                       Eigen::Index slowest_axis);

}  // namespace limen
