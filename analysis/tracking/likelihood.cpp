#include "analysis/tracking/likelihood.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace limen::tracking {
namespace {

using Kind = Unknowns::Axis::Kind;

bool simulates(const Problem& problem) {
  for (const Cell& cell : problem.cells) {
    for (const std::vector<Term>& terms : terms_by_capacity(problem, cell)) {
      if (std::ranges::any_of(terms, [](const Term& term) { return term.simulation.has_value(); }))
        return true;
    }
  }
  return false;
}

/// All of an observer's models get the same plan, and so share the table. It has enough trials
/// that its own error adds under 3% to the variance of the cell's data.
Table::Plan plan_for(const Simulation& simulation, const Prior& prior, const Cell& cell,
                     std::uint64_t seed) {
  std::size_t trials = 0;
  for (const Count& count : cell.counts) trials += count.trials;
  const double growth = std::pow(simulation.condition.set_size,
                                 std::max(0.5, prior.exponent.value_or(Interval{0, 0}).high));
  return {simulation,
          {prior.sigma.low, prior.sigma.high * growth},
          {prior.sigma_position.low, prior.sigma_position.high * growth},
          std::clamp<std::size_t>(std::bit_ceil(34 * trials), 1U << 13U, 1U << 20U),
          seed};
}

}  // namespace

double Unknowns::Axis::value(double share) const {
  switch (kind) {
    case Kind::capacity:
      return std::floor(std::lerp(range.low, range.high + 1, share));
    case Kind::exponent:
      return std::lerp(range.low, range.high, share);
    case Kind::lapse:
      return -std::expm1(std::log1p(-share) / 20);
    default:
      return range.low * std::pow(range.high / range.low, share);
  }
}

Unknowns::Unknowns(const Problem& problem) {
  const Model& model = *problem.model;
  const Prior& prior = problem.prior;
  const Interval exponent = prior.exponent_of(model);
  fixed_ = {.sigma_position = 1,
            .capacity = static_cast<int>(prior.capacity.low),
            .exponent = exponent.low,
            .rule = problem.rule};
  for (std::size_t speed = 0; model.has_sigma && speed < problem.speeds; ++speed) {
    if (std::ranges::count(problem.cells, speed, &Cell::speed) == 0) continue;
    axes_.push_back({Kind::sigma,
                     problem.speeds > 1 ? "sigma[" + std::to_string(speed + 1) + "]" : "sigma",
                     prior.sigma, speed});
  }
  if (simulates(problem))
    axes_.push_back({Kind::sigma_position, "sigma_position", prior.sigma_position});
  if (model.has_capacity && prior.capacity.low < prior.capacity.high)
    axes_.push_back({Kind::capacity, "capacity", prior.capacity});
  if (exponent.low < exponent.high) axes_.push_back({Kind::exponent, "exponent", exponent});
  axes_.push_back({Kind::lapse, "lapse", {0, 1}});
}

void Unknowns::place(std::span<const double> shares, std::span<Parameters> by_speed) const {
  Parameters shared = fixed_;
  for (std::size_t index = 0; index < axes_.size(); ++index) {
    const Axis& axis = axes_[index];
    const double value = axis.value(shares[index]);
    if (axis.kind == Kind::sigma) by_speed[axis.speed].sigma = value;
    if (axis.kind == Kind::sigma_position) shared.sigma_position = value;
    if (axis.kind == Kind::capacity) shared.capacity = static_cast<int>(value);
    if (axis.kind == Kind::exponent) shared.exponent = value;
    if (axis.kind == Kind::lapse) shared.lapse = value;
  }
  for (Parameters& parameters : by_speed) {
    shared.sigma = parameters.sigma;
    parameters = shared;
  }
}

std::vector<double> Unknowns::listed(std::span<const Parameters> by_speed) const {
  std::vector<double> values;
  for (const Axis& axis : axes_) {
    const Parameters& own = by_speed[axis.speed];
    const std::array by_kind{own.sigma, own.sigma_position, 1.0 * own.capacity, own.exponent,
                             own.lapse};
    values.push_back(by_kind.at(static_cast<std::size_t>(axis.kind)));
  }
  return values;
}

std::vector<std::vector<Term>> terms_by_capacity(const Problem& problem, const Cell& cell) {
  const Interval range = problem.prior.capacity;
  std::vector<std::vector<Term>> lists;
  for (Parameters parameters{.capacity = static_cast<int>(range.low), .rule = problem.rule};
       parameters.capacity <= (problem.model->has_capacity ? range.high : range.low);
       ++parameters.capacity) {
    lists.push_back(problem.model->terms(cell.condition, parameters));
  }
  return lists;
}

Likelihood::Likelihood(const Problem& problem, Tables& tables, std::uint64_t seed)
    : problem_(problem) {
  for (const Cell& cell : problem.cells) {
    Prepared& prepared = cells_->emplace_back();
    for (const std::vector<Term>& terms : terms_by_capacity(problem, cell)) {
      std::vector<Part>& parts = prepared.by_capacity.emplace_back();
      for (const Term& term : terms) {
        parts.push_back({term, term.simulation ? &tables.get(plan_for(*term.simulation,
                                                                      problem.prior, cell, seed))
                                               : nullptr});
      }
    }
    for (const Count& count : cell.counts)
      prepared.places.emplace_back(deviation_axis(cell.condition), count.level);
  }
}

std::span<const double> Likelihood::error_chances(std::size_t cell, const Parameters& parameters) {
  const auto& [condition, speed, counts] = problem_.cells[cell];
  const Prepared& prepared = (*cells_)[cell];
  simulated_.assign(deviation_axis(condition).size(), 0);
  errors_.assign(counts.size(), 1);
  for (const auto& [term, table] :
       prepared.by_capacity[parameters.capacity - static_cast<int>(problem_.prior.capacity.low)]) {
    const double factor = term.noise_factor(parameters.exponent);
    const double sigma = parameters.sigma * factor;
    if (table != nullptr) {
      table->add(term.weight, std::log(sigma), std::log(parameters.sigma_position * factor),
                 simulated_);
    }
    for (std::size_t level = 0; table == nullptr && level < counts.size(); ++level)
      errors_[level] -= term.weight * term.accuracy(counts[level].level, sigma);
  }
  for (std::size_t level = 0; level < counts.size(); ++level) {
    // A cubic can overshoot where accuracy reaches its ceiling.
    const double error =
        std::max(least_error, errors_[level] - prepared.places[level].in(simulated_));
    errors_[level] = error + parameters.lapse * (0.5 - error);
  }
  return errors_;
}

double Likelihood::log_likelihood(std::span<const Parameters> by_speed) {
  double sum = 0;
  for (std::size_t index = 0; index < problem_.cells.size(); ++index) {
    const Cell& cell = problem_.cells[index];
    const std::span<const double> errors = error_chances(index, by_speed[cell.speed]);
    for (std::size_t level = 0; level < errors.size(); ++level)
      sum += log_chance(cell.counts[level], errors[level]);
  }
  return sum;
}

}  // namespace limen::tracking
