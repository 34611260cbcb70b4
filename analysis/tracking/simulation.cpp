#include "analysis/tracking/simulation.h"

#include <algorithm>
#include <bit>
#include <boost/math/special_functions/binomial.hpp>
#include <random>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/tracking/simulation.cpp"
#include <hwy/foreach_target.h>

#include "analysis/parallel.h"
#include "analysis/tracking/evidence-inl.h"
#include "analysis/tracking/percept-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {

/// How many of the deviations get a clockwise report. Under every rule the evidence rises with the
/// targets' turn, so each lane finds where its report changes by bisection.
HWY_INLINE hn::Vec<Integers> clockwise_reports(Evidence& evidence, const Percept& percept,
                                               double sigma, const std::vector<float>& deviations) {
  const auto count = static_cast<int>(deviations.size());
  const hn::Vec<Integers> last = Set(Integers(), count - 1);
  hn::Vec<Integers> found = Zero(Integers());
  for (auto step = static_cast<int>(std::bit_floor(deviations.size())); step > 0; step /= 2) {
    const Floats deviation = count == 1 ? all(deviations.front())
                                        : GatherIndex(Tag(), deviations.data(),
                                                      Min(last, found + Set(Integers(), step - 1)));
    const Floats balance = evidence.balance(percept, deviation, sigma);
    // Noise settles a tie.
    const auto clockwise = IfThenElse(balance == all(0), percept.pairs[0].noise, balance) < all(0);
    found += IfThenElseZero(RebindMask(Integers(), clockwise), Set(Integers(), step));
  }
  return Min(found, Set(Integers(), count));
}

/// Gives, for each sigma, how many trials had each number of clockwise reports.
std::vector<std::uint32_t> simulate_rounds(const tracking::Simulation& simulation,
                                           const tracking::Batch& batch, const StreamSeeds& seeds,
                                           std::size_t rounds) {
  const std::vector<float> deviations(batch.deviations.begin(), batch.deviations.end());
  const std::size_t bins = deviations.size() + 1;
  // Lanes count apart, so that none waits on another's store.
  std::vector<std::uint32_t> counts(batch.sigmas.size() * bins * lanes);
  Viewer viewer(simulation.condition, batch.dots);
  Evidence evidence(simulation);
  std::array<std::int32_t, lanes> found{};
  for (std::size_t first = 0; first < streams; first += lanes) {
    RandomLanes random(seeds, first);
    for (std::size_t round = 0; round < rounds; ++round) {
      const Percept& percept = viewer.look(batch.sigma_position, random);
      for (std::size_t row = 0; row < batch.sigmas.size(); ++row) {
        StoreU(clockwise_reports(evidence, percept, batch.sigmas[row], deviations), Integers(),
               found.data());
        for (std::size_t lane = 0; lane < lanes; ++lane)
          ++counts[(row * bins + found[lane]) * lanes + lane];
      }
    }
  }
  std::vector<std::uint32_t> totals(counts.size() / lanes);
  for (std::size_t index = 0; index < counts.size(); ++index)
    totals[index / lanes] += counts[index];
  return totals;
}

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen {

HWY_EXPORT(simulate_rounds);

namespace {

/// Each condition has errors of its own, which then do not add up across a design.
StreamSeeds seeds_for(const tracking::Condition& condition, std::uint64_t seed, std::size_t part) {
  const double known = condition.known_deviations.empty() ? 0 : condition.known_deviations.front();
  std::seed_seq sequence{static_cast<int>(seed),
                         static_cast<int>(seed >> 32U),
                         static_cast<int>(part),
                         condition.set_size,
                         condition.deviating,
                         condition.noisy_items,
                         condition.turning_along,
                         static_cast<int>(1000 * known),
                         static_cast<int>(1000 * condition.distractor_deviation)};
  StreamSeeds seeds{};
  sequence.generate(seeds.begin(), seeds.end());
  return seeds;
}

}  // namespace

double tracking::combinations(int from, int chosen) {
  return chosen < 0 || chosen > from ? 0 : boost::math::binomial_coefficient<double>(from, chosen);
}

double tracking::Simulation::subsets() const {
  double count = 0;
  if (rule != Rule::bayes || !condition.known_deviations.empty()) return count;
  for (const int size : condition.known_counts) count += combinations(condition.set_size, size);
  return count;
}

std::vector<double> tracking::simulate(const Simulation& simulation, const Batch& batch) {
  constexpr std::size_t rounds_in_part = 1024;
  const std::size_t rounds = (batch.trials + streams - 1) / streams;
  std::vector<std::vector<std::uint32_t>> parts((rounds + rounds_in_part - 1) / rounds_in_part);
  for_each_in_parallel(parts.size(), [&](std::size_t part) {
    parts[part] = HWY_DYNAMIC_DISPATCH(simulate_rounds)(
        simulation, batch, seeds_for(simulation.condition, batch.seed, part),
        std::min(rounds_in_part, rounds - part * rounds_in_part));
  });
  std::vector<double> shares;
  for (std::size_t row = 0, count = batch.deviations.size(); row < batch.sigmas.size(); ++row) {
    double counterclockwise = 0;
    for (std::size_t level = 0; level < count; ++level) {
      for (const auto& part : parts) counterclockwise += part[row * (count + 1) + level];
      shares.push_back(counterclockwise / static_cast<double>(rounds * streams));
    }
  }
  return shares;
}

}  // namespace limen
#endif
