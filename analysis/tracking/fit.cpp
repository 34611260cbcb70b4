#include "analysis/tracking/fit.h"

#include <Eigen/Core>
#include <utility>

#include "analysis/inference/tempering.h"
#include "analysis/parallel.h"

namespace limen::tracking {
namespace {

using Draws = std::vector<std::vector<Parameters>>;

std::vector<LeftOut> score_cell(const Problem& problem, std::size_t index, Likelihood likelihood,
                                const Draws& draws) {
  const Cell& cell = problem.cells[index];
  Eigen::ArrayXXd errors(draws.size(), cell.counts.size());
  for (Eigen::Index draw = 0; draw < errors.rows(); ++draw) {
    errors.row(draw) = Eigen::Map<const Eigen::ArrayXd>(
        likelihood.error_chances(index, draws[draw][cell.speed]).data(), errors.cols());
  }
  std::vector<LeftOut> scores;
  const auto add = [&](int trials, Eigen::ArrayXf chances) {
    if (trials == 0) return;
    LeftOut score = leave_out({chances.data(), draws.size()});
    // A few draws at another capacity look like a heavy tail, but weights this even are harmless.
    if (chances.mean() < 4 * chances.minCoeff()) score.pareto_k = std::min(score.pareto_k, 0.0);
    scores.insert(scores.end(), trials, score);
  };
  for (Eigen::Index level = 0; level < errors.cols(); ++level) {
    const Count& count = cell.counts[level];
    add(count.yes, (1 - errors.col(level)).cast<float>());
    add(count.trials - count.yes, errors.col(level).cast<float>());
  }
  return scores;
}

std::vector<std::vector<float>> expected_on_axes(Problem problem, Tables& tables,
                                                 std::uint64_t seed, const Draws& draws) {
  for (Cell& cell : problem.cells) {
    // The number of trials picks the table, which must be the fit's own.
    int trials = 0;
    for (const Count& count : std::exchange(cell.counts, {})) trials += count.trials;
    for (const double level : deviation_axis(cell.condition))
      cell.counts.push_back({level, 0, std::exchange(trials, 0)});
  }
  Likelihood likelihood(problem, tables, seed);
  std::vector<std::vector<float>> expected(few_draws);
  for (std::size_t draw = 0; draw < few_draws; ++draw) {
    for (std::size_t cell = 0; cell < problem.cells.size(); ++cell) {
      const Parameters& parameters =
          draws[draw * draws.size() / few_draws][problem.cells[cell].speed];
      for (const double error : likelihood.error_chances(cell, parameters))
        expected[draw].push_back(static_cast<float>(1 - error));
    }
  }
  return expected;
}

}  // namespace

Fit fit(const Problem& problem, const SamplerSettings& settings, Tables& tables) {
  const Unknowns unknowns(problem);
  const Likelihood likelihood(problem, tables, settings.seed);
  const auto make_likelihood = [&]() -> LogLikelihood {
    return [&, own = likelihood, by_speed = std::vector<Parameters>(problem.speeds)](
               std::span<const double> shares) mutable {
      unknowns.place(shares, by_speed);
      return own.log_likelihood(by_speed);
    };
  };
  Fit result{sample_by_tempering(make_likelihood, unknowns.axes().size(), settings)};

  // The diagnostics go by rank, so they hold for the values too.
  Draws draws(result.sample.transitions.size(), std::vector<Parameters>(problem.speeds));
  std::vector<double> shares(unknowns.axes().size());
  for (std::size_t draw = 0; draw < draws.size(); ++draw) {
    for (std::size_t axis = 0; axis < shares.size(); ++axis) {
      double& value = result.sample.draws[axis][draw];
      shares[axis] = value;
      value = unknowns.axes()[axis].value(value);
    }
    unknowns.place(shares, draws[draw]);
  }
  std::vector<std::vector<LeftOut>> by_cell(problem.cells.size());
  for_each_in_parallel(by_cell.size(), [&](std::size_t cell) {
    by_cell[cell] = score_cell(problem, cell, likelihood, draws);
  });
  for (const std::vector<LeftOut>& scores : by_cell)
    result.scores.insert(result.scores.end(), scores.begin(), scores.end());
  result.expected = expected_on_axes(problem, tables, settings.seed, draws);
  return result;
}

}  // namespace limen::tracking
