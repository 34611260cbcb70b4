#include "analysis/tracking/table.h"

#include <Eigen/Core>
#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <mutex>
#include <optional>

#include "analysis/parallel.h"
#include "analysis/tracking/deviation_axis.h"

namespace limen::tracking {
namespace {

/// The first of the four nodes about a place, and their weights in Lagrange's cubic.
std::pair<std::size_t, std::array<double, 4>> stencil(double place, std::size_t nodes) {
  const double below = std::clamp(std::floor(place), 1.0, static_cast<double>(nodes) - 3);
  const double t = place - below;
  return {static_cast<std::size_t>(below) - 1,
          {-t * (t - 1) * (t - 2) / 6, (t + 1) * (t - 1) * (t - 2) / 2, -(t + 1) * t * (t - 2) / 2,
           (t + 1) * t * (t - 1) / 6}};
}

}  // namespace

Table::Axis::Axis(Interval range, double spacing)
    : step(spacing),
      first(std::log(range.low) - step),
      nodes(static_cast<std::size_t>(std::log(range.high / range.low) / step) + 4) {}

double Table::Axis::value(std::size_t node) const {
  return std::exp(first + step * static_cast<double>(node));
}

Table::Table(const Plan& plan) : sigma_(plan.sigma, 0.35), position_(plan.sigma_position, 0.45) {
  std::vector<double> sigmas(sigma_.nodes);
  for (std::size_t node = 0; node < sigmas.size(); ++node) sigmas[node] = sigma_.value(node);
  const std::vector<double>& deviations = deviation_axis(plan.simulation.condition);
  const std::size_t sheet = sigmas.size() * deviations.size();
  values_.resize(position_.nodes * sheet);
  for_each_in_parallel(position_.nodes, [&](std::size_t node) {
    const std::vector<double> shares = simulate(
        plan.simulation, {sigmas, deviations, position_.value(node), plan.trials, plan.seed});
    std::ranges::transform(shares, &values_[node * sheet],
                           [](double share) { return static_cast<float>(share); });
  });
}

void Table::add(double weight, double log_sigma, double log_position, std::span<float> sums) const {
  const auto [column, across] = stencil((log_sigma - sigma_.first) / sigma_.step, sigma_.nodes);
  const auto [row, down] =
      stencil((log_position - position_.first) / position_.step, position_.nodes);
  const Eigen::Vector4f weights = (weight * Eigen::Vector4d(across.data())).cast<float>();
  Eigen::Map<Eigen::VectorXf> result(sums.data(), std::ssize(sums));
  for (std::size_t step = 0; step < down.size(); ++step) {
    const Eigen::Map<const Eigen::MatrixX4f> nodes(
        &values_[((row + step) * sigma_.nodes + column) * sums.size()], result.size(), 4);
    result += nodes.lazyProduct((static_cast<float>(down[step]) * weights).eval());
  }
}

struct Tables::Shelf {
  struct Place {
    SharedWork making;
    std::optional<Table> table;
  };
  std::mutex mutex;
  std::map<std::tuple<Simulation, std::array<double, 4>, std::size_t, std::uint64_t>, Place> places;
};

Tables::Tables() : shelf_(std::make_unique<Shelf>()) {}
Tables::~Tables() = default;

const Table& Tables::get(const Table::Plan& plan) {
  std::unique_lock lock(shelf_->mutex);
  Shelf::Place& place = shelf_->places[{
      plan.simulation,
      {plan.sigma.low, plan.sigma.high, plan.sigma_position.low, plan.sigma_position.high},
      plan.trials,
      plan.seed}];
  lock.unlock();
  place.making.do_once([&] { place.table.emplace(plan); });
  return place.table.value();
}

}  // namespace limen::tracking
