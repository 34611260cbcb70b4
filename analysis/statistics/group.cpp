#include "analysis/statistics/group.h"

#include <Eigen/Core>
#include <boost/math/distributions/chi_squared.hpp>
#include <boost/math/distributions/fisher_f.hpp>
#include <boost/math/distributions/non_central_t.hpp>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

#include "analysis/statistics/mean.h"

namespace limen {
namespace {

/// A spread this small beside the values is rounding.
constexpr double rounding = 1e-12;

}  // namespace

std::optional<TTest> t_test(std::span<const double> values) {
  Mean mean;
  for (const double value : values) mean.add(value);
  const double error = mean.standard_error().value_or(0);
  TTest test{.mean = mean.value().value_or(0), .sd = mean.sd(), .df = mean.count() - 1};
  if (error <= rounding * std::abs(test.mean)) return std::nullopt;
  test.t = test.mean / error;
  test.p = 2 * cdf(boost::math::students_t(test.df), -std::abs(test.t));
  return test;
}

Interval t_interval(const Mean& mean) {
  const double reach =
      quantile(boost::math::students_t(mean.count() - 1), 0.975) * mean.standard_error().value();
  return {mean.value().value() - reach, mean.value().value() + reach};
}

Interval wilson_interval(int yes, int trials) {
  constexpr double z = 1.959964;
  const double centre = yes + z * z / 2;
  const double reach = z * std::sqrt(1.0 * yes * (trials - yes) / trials + z * z / 4);
  return {(centre - reach) / (trials + z * z), (centre + reach) / (trials + z * z)};
}

std::optional<Anova> repeated_measures_anova(const std::vector<std::vector<double>>& observers) {
  if (observers.size() < 2 || observers.front().size() < 2) return std::nullopt;
  Eigen::MatrixXd cells = Eigen::MatrixXd::NullaryExpr(
      std::ssize(observers), std::ssize(observers.front()),
      [&](Eigen::Index row, Eigen::Index column) { return observers[row][column]; });
  const double size = cells.norm();
  cells.colwise() -= cells.rowwise().mean().eval();
  const Eigen::RowVectorXd effects = cells.colwise().mean();
  cells.rowwise() -= effects;
  if (cells.norm() <= rounding * size) return std::nullopt;

  Anova anova{.df = static_cast<int>(cells.cols() - 1),
              .error_df = static_cast<int>((cells.cols() - 1) * (cells.rows() - 1))};
  anova.f = (static_cast<double>(cells.rows()) * effects.squaredNorm() / anova.df) /
            (cells.squaredNorm() / anova.error_df);
  const Eigen::MatrixXd products = cells.transpose() * cells;
  anova.epsilon = std::pow(products.trace(), 2) / (anova.df * products.squaredNorm());
  const auto p = [&](double scale) {
    return cdf(
        complement(boost::math::fisher_f(scale * anova.df, scale * anova.error_df), anova.f));
  };
  anova.p = p(1);
  anova.corrected_p = p(anova.epsilon);
  return anova;
}

std::optional<int> observers_needed(std::span<const double> values) {
  const std::optional<TTest> test = t_test(values);
  if (!test || test->mean <= 0) return std::nullopt;
  const double effect = std::min(test->mean / test->sd, 100.0);
  for (int count = 2; count <= most_observers; ++count) {
    const double critical = quantile(boost::math::students_t(count - 1), 0.975);
    if (cdf(boost::math::non_central_t(count - 1, effect * std::sqrt(count)), critical) <= 0.2)
      return count;
  }
  return std::nullopt;
}

Interval sd_interval(const Mean& mean) {
  const double df = mean.count() - 1;
  const auto at = [&](double share) {
    return mean.sd() * std::sqrt(df / boost::math::quantile(boost::math::chi_squared(df), share));
  };
  return {at(0.975), at(0.025)};
}

}  // namespace limen
