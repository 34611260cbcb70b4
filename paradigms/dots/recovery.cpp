#include "paradigms/dots/recovery.h"

#include <algorithm>
#include <cmath>

#include "paradigms/dots/paradigm.h"
#include "paradigms/dots/task.h"
#include "paradigms/schedule.h"

namespace limen::dots {
namespace {

tracking::Parameters scattered(const tracking::Observer& typical, const tracking::Prior& prior,
                               Random& random) {
  const auto near = [&](double value, Interval range) {
    return std::clamp(value * std::exp(random.normal(0, 0.25)), range.low, range.high);
  };
  tracking::Parameters parameters = typical.parameters;
  parameters.sigma = near(parameters.sigma, prior.sigma);
  parameters.sigma_position = near(parameters.sigma_position, prior.sigma_position);
  parameters.capacity = static_cast<int>(std::lround(near(parameters.capacity, prior.capacity)));
  parameters.exponent = near(parameters.exponent, prior.exponent_of(*typical.model));
  parameters.lapse *= 1 - random.uniform() / 2;
  return parameters;
}

}  // namespace

Synthetic synthesise(const Protocol& protocol, const tracking::Observer& typical,
                     const tracking::Prior& prior, const Seed& seed) {
  Random random(seed, {}, Random::Use::model_observer);
  Synthetic made{scattered(typical, prior, random)};
  const Observer observer(design_of(protocol), {typical.model, made.truth});
  const std::string& block = protocol.main_block().name;
  Schedule schedule(protocol, seed, {});
  tracking::Tally tally;
  for (int session = 1; session <= std::ssize(protocol.sessions); ++session) {
    while (const std::optional<Place> place = schedule.next_place(session)) {
      const Trial trial = schedule.plan(*place, {100}, std::nullopt);
      const bool correct =
          trial.answers[random.weighted(observer.answer_chances(trial, std::nullopt))].correct;
      schedule.record({*place, Status::answered, correct, trial.staircase});
      if (trial.block_name != block) continue;
      tally.add(design_of(protocol)->blocks.at(block).find(trial.values)->condition, 0,
                {std::get<double>(trial.values.at("deviation")), correct ? 1 : 0, 1});
    }
  }
  made.cells = tally.cells();
  return made;
}

}  // namespace limen::dots
