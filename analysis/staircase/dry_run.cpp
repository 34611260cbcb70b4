#include "analysis/staircase/dry_run.h"

#include <boost/random/bernoulli_distribution.hpp>
#include <boost/random/mersenne_twister.hpp>
#include <map>

#include "analysis/parallel.h"
#include "analysis/psychometric/fit.h"
#include "analysis/psychometric/maximum.h"

namespace limen {
namespace {

struct Reading {
  int trials = 0;
  std::optional<double> estimate;
};

class Run {
 public:
  Run(Track track, const Curve& observer, bool fitted, std::uint64_t seed)
      : track_(std::move(track)), observer_(observer), fitted_(fitted), bits_(seed) {}

  std::vector<Reading> go(const std::vector<int>& counts, bool stops) {
    std::vector<Reading> readings;
    std::optional<Reading> at_stop;
    for (int trial = 1; readings.size() < counts.size() || (stops && !at_stop); ++trial) {
      answer();
      if (readings.size() < counts.size() && trial == counts[readings.size()])
        readings.push_back({trial, estimate()});
      if (stops && !at_stop && (track_.done() || trial == longest_dry_run))
        at_stop = {trial, estimate()};
    }
    if (at_stop) readings.push_back(*at_stop);
    return readings;
  }

 private:
  void answer() {
    if (track_.next_is_catch()) return track_.pass_catch();
    const double level = track_.next_level();
    const bool response =
        boost::random::bernoulli_distribution<double>(observer_.chance_at(level))(bits_);
    if (fitted_) {
      Count& count = tally_[level];
      count = {level, count.yes + (response ? 1 : 0), count.trials + 1};
    }
    track_.update(level, response);
  }

  [[nodiscard]] std::optional<double> estimate() const {
    if (const auto estimates = track_.procedure().estimates(); !estimates.empty())
      return estimates.front().mean;
    Counts counts;
    for (const auto& [level, count] : tally_) counts.push_back(count);
    if (counts.empty() || plain_obstacle(counts)) return std::nullopt;
    return maximise({observer_.function, observer_.guess, observer_.lapse}, {&counts, 1})
        .curves.front()
        .location;
  }

  Track track_;
  const Curve& observer_;
  bool fitted_;
  boost::random::mt19937_64 bits_;
  std::map<double, Count> tally_;
};

}  // namespace

double true_threshold(const TrackPlan& plan, const Curve& observer) {
  if (const auto* rule = std::get_if<UpDownRule>(&plan.method))
    return observer.level_at(rule->target());
  const auto* quest = std::get_if<QuestPlan>(&plan.method);
  if (quest == nullptr) return observer.location;
  // The staircase's function may have its location at another height than the observer's.
  return observer.level_of_share(quest->grid.function->rise(0, 1));
}

std::vector<DryRunResult> dry_run(const TrackPlan& plan, const Curve& observer,
                                  const std::vector<int>& counts, int runs, std::uint64_t seed) {
  const Track unused(plan, seed);
  std::vector<std::uint64_t> seeds(runs);
  std::ranges::generate(seeds, boost::random::mt19937_64(seed));
  std::vector<std::vector<Reading>> readings(runs);
  for_each_in_parallel(runs, [&](std::size_t run) {
    readings[run] = Run(unused.sibling(seeds[run]), observer,
                        std::holds_alternative<std::vector<double>>(plan.method), seeds[run])
                        .go(counts, !plan.stops.empty());
  });
  const double truth = true_threshold(plan, observer);
  std::vector<DryRunResult> results(readings.front().size());
  for (const std::vector<Reading>& run : readings) {
    for (std::size_t index = 0; index < run.size(); ++index) {
      results[index].trials.add(run[index].trials);
      if (run[index].estimate) results[index].error.add(*run[index].estimate - truth);
    }
  }
  return results;
}

}  // namespace limen
