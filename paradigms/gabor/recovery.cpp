#include "paradigms/gabor/recovery.h"

#include <cmath>

#include "analysis/category/likelihood.h"
#include "paradigms/gabor/paradigm.h"
#include "paradigms/gabor/parameters.h"
#include "paradigms/schedule.h"

namespace limen::gabor {
namespace {

/// Each list of boundaries is scaled as a whole, which keeps it in order.
CategoryParameters scattered(CategoryParameters parameters, const CategoryModel& model,
                             Random& random) {
  const auto factor = [&] { return std::exp(random.normal(0, 0.25)); };
  for (double& sigma : parameters.sigma) sigma *= factor();
  const double k_factor = factor();
  for (double& k : parameters.k)
    k *= model.kind == CategoryModel::Kind::by_condition ? factor() : k_factor;
  const double m_factor = factor();
  for (double& m : parameters.m) m *= m_factor;
  parameters.psi *= factor();
  parameters.sigma_d *= factor();
  // Only downwards, so that they cannot come to more than 1.
  for (double* lapse : {&parameters.lapse, &parameters.lapse_1, &parameters.lapse_4,
                        &parameters.lapse_confidence, &parameters.lapse_repeat}) {
    *lapse *= 1 - random.uniform() / 2;
  }
  return parameters;
}

}  // namespace

const Task& test_task(const Protocol& protocol) {
  const Block& block = protocol.main_block();
  if (block.staircases() != nullptr) {
    throw InputError(
        {protocol.source.name},
        "the block '" + block.name + "' has a staircase, whose changes the models leave out",
        "Give the study a block named test, at one contrast");
  }
  return *block.task;
}

CategoryParameters typical_parameters(const CategoryModel& model, const CategoryDesign& design,
                                      const Setting* given) {
  CategoryParameters parameters =
      design.responses == 2 ? for_choice_alone(model, model.typical) : model.typical;
  if (given != nullptr) {
    given->allow(parameter_keys(model, design));
    parameters = read_parameters(*given, model, design, parameters);
  }
  CategoryParameters sized = parameters;
  model.numbers_in(sized, design);
  if (sized.k.size() != parameters.k.size() || sized.m.size() != parameters.m.size()) {
    throw InputError({"--params"},
                     "typical boundaries are known only for four levels of confidence",
                     "Give k, and m where there is one, for " + std::string(model.name));
  }
  return parameters;
}

Synthetic synthesise(const Protocol& protocol, const CategoryModel& model,
                     const CategoryParameters& typical, int responses, const Seed& seed) {
  Random random(seed, {}, Random::Use::model_observer);
  Synthetic observer{scattered(typical, model, random)};
  const CategoryDesign design = design_of(protocol).for_models(responses);
  const std::string name = protocol.main_block().name;
  Schedule schedule(protocol, seed, {});
  std::optional<int> previous;
  for (Place place; place.session <= std::ssize(protocol.sessions); ++place.session) {
    for (place.block = 1; place.block <= std::ssize(protocol.session(place.session).blocks);
         ++place.block) {
      const Block& block = protocol.block(place);
      for (place.slot = 1; block.name == name && place.slot <= block.trials; ++place.slot) {
        const Values values = schedule.plan(place, {100}, 1).values;
        CategoryTrial trial{condition_of(values), std::get<double>(values.at("orientation"))};
        trial.response = static_cast<int>(random.weighted(response_chances(
            model, design, observer.truth, trial.condition, trial.orientation, previous)));
        trial.repeats = trial.response == previous;
        previous = trial.response;
        observer.trials.push_back(trial);
      }
    }
  }
  return observer;
}

}  // namespace limen::gabor
