#include "analysis/staircase/track.h"

#include <algorithm>

#include "analysis/staircase/constant_stimuli.h"

namespace limen {
namespace {

std::unique_ptr<Procedure> procedure_for(const TrackPlan& plan, std::uint64_t seed) {
  if (const auto* quest = std::get_if<QuestPlan>(&plan.method))
    return std::make_unique<QuestPlus>(*quest);
  if (const auto* rule = std::get_if<UpDownRule>(&plan.method))
    return std::make_unique<UpDown>(*rule);
  return std::make_unique<ConstantStimuli>(std::get<std::vector<double>>(plan.method), seed);
}

}  // namespace

Track::Track(const TrackPlan& plan, std::uint64_t seed, std::unique_ptr<Procedure> procedure)
    : plan_(&plan), seed_(seed), procedure_(std::move(procedure)) {}

Track::Track(const TrackPlan& plan, std::uint64_t seed)
    : Track(plan, seed, procedure_for(plan, seed)) {}

Track Track::sibling(std::uint64_t seed) const {
  return {*plan_, seed,
          std::holds_alternative<QuestPlan>(plan_->method) ? procedure_->clone()
                                                           : procedure_for(*plan_, seed)};
}

bool Track::next_is_catch() const {
  if (!plan_->catches) return false;
  const std::size_t shown = trials_ + catches_;
  const std::size_t every = plan_->catches->one_in;
  return shown % every == keyed_index(~seed_, shown / every, every);
}

double Track::next_level() const {
  return next_is_catch() ? plan_->catches->level : procedure_->next_level();
}

void Track::update(double level, bool response) {
  procedure_->update(level, response);
  ++trials_;
  done_ = done_ ||
          std::ranges::any_of(plan_->stops, [&](const StoppingRule& rule) { return meets(rule); });
}

bool Track::meets(const StoppingRule& rule) const {
  return trials_ >= rule.trials && procedure_->reversals() >= rule.reversals &&
         (!rule.sd || procedure_->estimates().front().sd <= *rule.sd);
}

std::vector<std::string> Track::fresh_warnings() {
  std::vector<std::string> fresh = procedure_->edges();
  std::erase_if(fresh,
                [&](const std::string& edge) { return std::ranges::count(warned_, edge) > 0; });
  warned_.insert(warned_.end(), fresh.begin(), fresh.end());
  return fresh;
}

}  // namespace limen
