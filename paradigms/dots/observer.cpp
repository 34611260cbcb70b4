#include "paradigms/dots/observer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <sstream>

#include "paradigms/dots/parameters.h"
#include "paradigms/dots/task.h"

namespace limen::dots {
namespace {

const tracking::Condition& condition_of(const Trial& trial, const Design& design) {
  if (const auto block = design.blocks.find(trial.block_name); block != design.blocks.end())
    return block->second.find(trial.values)->condition;
  for (const auto& [name, practice] : design.practices) {
    if (const Case* found = practice.find(trial.values)) return found->condition;
  }
  throw std::logic_error("the trial is not of this design");
}

}  // namespace

std::string Observer::description() const {
  const bool distracted = std::ranges::any_of(design_->blocks, [](const auto& block) {
    return block.second.cases.front().has_distractors;
  });
  return describe(observer_) +
         (distracted && observer_.model->has_rule ? std::string("  # ") + distractor_note : "");
}

void Observer::require_able(const Task& task) const {
  for (const Case& each : cases_of(task))
    require_summable(*observer_.model,
                     observer_.model->terms(each.condition, observer_.parameters));
}

std::vector<double> Observer::answer_chances(const Trial& trial,
                                             std::optional<std::size_t> /*previous_answer*/) const {
  const tracking::Condition& condition = condition_of(trial, *design_);
  // The dots are taken as they are, even where a staircase has changed their spacing.
  const Luminance brightest =
      condition.noisy_items == condition.set_size
          ? Luminance{HUGE_VAL}
          : std::ranges::max(dots_in(trial).dots, {}, &Dots::Dot::luminance).luminance;
  std::vector<tracking::Dot> seen;
  for (const Dots::Dot& dot : dots_in(trial).dots) {
    const Degrees place = design_->motion.height(static_cast<int>(seen.size()), condition.set_size);
    seen.push_back({60 * (dot.turning_point.y - place).value, dot.direction.value, dot.turn.value,
                    false, dot.luminance < brightest});
  }
  std::istringstream targets(text_of(trial.values.at("targets")));
  for (std::size_t target = 0; targets >> target;) seen.at(target - 1).is_target = true;

  Random random({trial.noise_seed}, {}, Random::Use::model_observer);
  std::vector<std::size_t> attention(seen.size());
  std::iota(attention.begin(), attention.end(), 0);
  random.shuffle(attention);
  const double chance = counterclockwise_chance(observer_, condition, seen, attention, random());
  const auto& [counterclockwise, clockwise] = design_->keys;
  std::vector<double> chances(counterclockwise.size() + clockwise.size());
  chances.front() = chance;
  chances[counterclockwise.size()] = std::max(0.0, 1 - chance);
  return chances;
}

}  // namespace limen::dots
