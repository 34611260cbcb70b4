#include "analysis/inference/sampler.h"

#include <algorithm>
#include <cmath>

#include "analysis/inference/starts.h"
#include "analysis/parallel.h"

namespace limen {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;

constexpr double target_acceptance = 0.8;
/// Draws in each chain. Shorter rounds only adapt, and longer ones are thinned.
constexpr std::size_t shortest_sample = 200;
constexpr std::size_t most_per_round = 1000;

double least_size(const Diagnostics& found) { return std::min(found.ess_bulk, found.ess_tail); }

class Sampler {
 public:
  Sampler(const DensityMaker& make_density, const SamplerSettings& settings) : settings_(settings) {
    boost::random::mt19937_64 seeds(settings.seed);
    for (std::size_t index = 0; index < settings.chains; ++index)
      chains_.emplace_back(make_density(), seeds());
    for (Chain& chain : chains_) runs_.push_back({chain});
  }

  // Each round adapts to the draws of the one before, and is twice as long. Nothing adapts within
  // a round, and only the last is kept.
  Sample run() {
    regions_ = {start_chains(chains_)};
    for (std::size_t length = 25;; length *= 2) {
      tune(regions_.size() == 1 ? 15 : length / 4);
      const std::size_t thinning = length / most_per_round + 1;
      for (Run& run : runs_) run.draws.clear();
      draw(length / thinning, thinning);
      if (length < shortest_sample) {
        regions_ = {fit_region(points(), regions_.front())};
        continue;
      }
      Sample sample = draw_out(thinning);
      sample.thinning = thinning;
      sample.warm_up = transitions_ - thinning * runs_.front().draws.size();
      if (finished(sample)) return sample;
      const auto slowest = std::ranges::min_element(sample.diagnostics, {}, least_size);
      regions_ = refine_regions(points(), regions_, slowest - sample.diagnostics.begin());
    }
  }

 private:
  struct Draw {
    VectorXd point;
    std::vector<double> values;
    Transition transition;
  };
  struct Run {
    Chain& chain;
    std::vector<Draw> draws;
  };

  template <class Work>
  void for_each_run(Work work) {
    for_each_in_parallel(runs_.size(), [&](std::size_t index) { work(runs_[index], index); });
  }

  [[nodiscard]] std::size_t gradients() const {
    std::size_t sum = 0;
    for (const Run& run : runs_) sum += run.chain.gradients();
    return sum;
  }

  [[nodiscard]] bool finished(const Sample& sample) const {
    return sample.converged() || sample.gradients > settings_.most_gradients;
  }

  /// Lengthens a round for as long as it looks like passing.
  Sample draw_out(std::size_t thinning) {
    for (int extension = 0;; ++extension) {
      const double growth = std::pow(1.5, extension);
      Sample sample = collect();
      if (finished(sample) || growth > 4 ||
          least_size(worst(sample.diagnostics)) < 100 * std::sqrt(growth))
        return sample;
      draw(runs_.front().draws.size() / 2, thinning);
    }
  }

  /// Sets each region's step size, by stochastic approximation in each chain. There are no jumps
  /// yet: a region fitted to a slow chain is too small, and would throw that chain out of its mode.
  void tune(std::size_t transitions) {
    transitions_ += transitions;
    MatrixXd shifts = MatrixXd::Zero(std::ssize(runs_), std::ssize(regions_));
    MatrixXd visits = shifts;
    for_each_run([&](Run& run, std::size_t index) {
      for (std::size_t count = 0; count < transitions; ++count) {
        const std::size_t region = run.chain.choose_region(regions_);
        double& shift = shifts(static_cast<Index>(index), static_cast<Index>(region));
        const double visit = ++visits(static_cast<Index>(index), static_cast<Index>(region));
        const Transition transition =
            run.chain.advance(regions_, region, regions_[region].step_size * std::exp(shift), 4);
        shift += 2 * (transition.acceptance - target_acceptance) / std::pow(visit, 0.6);
      }
    });
    for (Index region = 0; region < shifts.cols(); ++region) {
      const double shift =
          shifts.col(region).dot(visits.col(region)) / std::max(1.0, visits.col(region).sum());
      regions_[region].step_size =
          std::clamp(regions_[region].step_size * std::exp(shift), 1e-4, 2.0);
    }
  }

  void draw(std::size_t count, std::size_t thinning) {
    transitions_ += count * thinning;
    for_each_run([&](Run& run, std::size_t /*index*/) {
      for (std::size_t step = 1; step <= count * thinning; ++step) {
        const std::size_t region = run.chain.jump(regions_, run.chain.choose_region(regions_));
        // An occasional short step frees a chain from a corner too tight for the usual one.

        const double size = regions_[region].step_size *
                            (run.chain.uniform() < 0.1 ? 0.5 * std::pow(0.05, run.chain.uniform())
                                                       : 0.8 + 0.4 * run.chain.uniform());
        const Transition transition = run.chain.advance(regions_, region, size, most_tree_depth);
        if (step % thinning != 0) continue;
        const VectorXd& point = run.chain.state().point;
        Draw& draw =
            run.draws.emplace_back(Draw{point, std::vector<double>(point.size()), transition});
        run.chain.density().report({point.data(), draw.values.size()}, draw.values);
      }
    });
  }

  [[nodiscard]] MatrixXd points() const {
    MatrixXd all(regions_.front().centre.size(), runs_.size() * runs_.front().draws.size());
    Index column = 0;
    for (const Run& run : runs_) {
      for (const Draw& draw : run.draws) all.col(column++) = draw.point;
    }
    return all;
  }

  [[nodiscard]] Sample collect() const {
    Sample sample{.chains = runs_.size(), .gradients = gradients()};
    const Region& largest = *std::ranges::max_element(regions_, {}, &Region::weight);
    sample.step_size = largest.step_size;
    for (const auto& row : largest.covariance.rowwise())
      sample.inverse_metric.emplace_back(row.begin(), row.end());
    sample.draws.resize(regions_.front().centre.size());
    for (const Run& run : runs_) {
      for (const Draw& draw : run.draws) {
        sample.transitions.push_back(draw.transition);
        for (std::size_t index = 0; index < draw.values.size(); ++index)
          sample.draws[index].push_back(draw.values[index]);
      }
    }
    for (const std::vector<double>& draws : sample.draws)
      sample.diagnostics.push_back(diagnose(draws, sample.chains));
    return sample;
  }

  SamplerSettings settings_;
  std::vector<Chain> chains_;
  std::vector<Run> runs_;
  Regions regions_;
  /// So far, in each chain.
  std::size_t transitions_ = 0;
};

}  // namespace

Sample sample(const DensityMaker& make_density, const SamplerSettings& settings) {
  return Sampler(make_density, settings).run();
}

}  // namespace limen
