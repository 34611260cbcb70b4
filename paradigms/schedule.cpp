#include "paradigms/schedule.h"

#include <algorithm>

namespace limen {

Schedule::Schedule(const Protocol& protocol, Seed seed, std::vector<int> voided)
    : protocol_(protocol), seed_(std::move(seed)), voided_(std::move(voided)) {}

void Schedule::record(const Attempt& attempt) {
  const Place& place = attempt.place;
  std::vector<Slot>& slots = slots_[{place.session, place.block}];
  slots.resize(protocol_.block(place).trials);
  Slot& slot = slots.at(place.slot - 1);
  slot.attempts = place.attempt;
  if (attempt.status != Status::answered) {
    // Shown again at once, it would have a target that the observer knows. A new run, though, takes
    // up where the last one stopped.
    if (!attempt.ended_run) ++slot.deferrals;
    return;
  }
  slot.answered = true;
  if (attempt.staircase) {
    staircase(attempt.staircase->name).update(attempt.staircase->level, attempt.correct);
  }
}

std::optional<int> Schedule::next_session() const {
  for (int session = 1; session <= std::ssize(protocol_.sessions); ++session) {
    if (next_place(session)) return session;
  }
  return std::nullopt;
}

std::optional<Place> Schedule::next_place(int session) const {
  for (int block = 1; block <= std::ssize(protocol_.session(session).blocks); ++block) {
    Place place{.session = session, .take = take(session), .block = block};
    const auto begun = slots_.find({session, block});
    if (begun == slots_.end()) return place;
    std::optional<std::pair<int, int>> soonest;
    for (int number = 1; number <= std::ssize(begun->second); ++number) {
      const Slot& slot = begun->second[number - 1];
      if (slot.answered) continue;
      const std::pair turn{stretch(number), slot.deferrals};
      if (soonest && *soonest <= turn) continue;
      soonest = turn;
      place.slot = number;
      place.attempt = slot.attempts + 1;
    }
    if (soonest) return place;
  }
  return std::nullopt;
}

int Schedule::take(int session) const {
  return 1 + static_cast<int>(std::ranges::count(voided_, session));
}

int Schedule::answered(int session, int block) const {
  const auto begun = slots_.find({session, block});
  if (begun == slots_.end()) return 0;
  return static_cast<int>(std::ranges::count(begun->second, true, &Slot::answered));
}

int Schedule::answered(int session) const {
  int total = 0;
  for (int block = 1; block <= std::ssize(protocol_.session(session).blocks); ++block) {
    total += answered(session, block);
  }
  return total;
}

int Schedule::stretch(int slot) const {
  return protocol_.rests ? (slot - 1) / protocol_.rests->every : 0;
}

bool Schedule::rest_between(const Place& before, const Place& after) const {
  return protocol_.rests &&
         (before.block != after.block || stretch(before.slot) != stretch(after.slot));
}

const Values& Schedule::condition(const Place& place) {
  const Place start{.session = place.session, .take = place.take, .block = place.block};
  if (shuffled_block_ != start) {
    const Block& block = protocol_.block(place);
    Random random(seed_, start, Random::Use::order);
    shuffled_ = block.task->conditions(block.trials, random);
    random.shuffle(shuffled_);
    shuffled_block_ = start;
  }
  return shuffled_.at(place.slot - 1);
}

QuestPlus& Schedule::staircase(const std::string& name) {
  const std::string definition = StaircaseStep{name}.definition();
  const QuestPlus& prior =
      priors_.try_emplace(definition, protocol_.staircases.at(definition).grid).first->second;
  return staircases_.try_emplace(name, prior).first->second;
}

Trial Schedule::plan(const Place& place, Hertz refresh, std::optional<double> observer_level) {
  const Block& block = protocol_.block(place);
  Random random(seed_, place, Random::Use::stimulus);
  Trial trial{.place = place,
              .block_name = block.name,
              .values = condition(place),
              .refresh = refresh,
              .noise_seed = random()};
  double level = 0;
  if (const auto* fixed = std::get_if<FixedLevel>(&block.level)) {
    level = protocol_.screening ? fixed->value : observer_level.value_or(fixed->value);
  } else if (const auto* adaptive = std::get_if<StaircaseLevel>(&block.level)) {
    const Staircase& definition = protocol_.staircases.at(adaptive->staircase);
    const std::string name =
        adaptive->name_for(adaptive->per ? text_of(trial.values.at(adaptive->per->name)) : "");
    trial.staircase = {name, staircase(name).next_level(definition.highest_level)};
    level = definition.scale->value_of(trial.staircase->level);
  } else {
    level = observer_level.value();
  }
  block.task->compose(trial, level, random);
  return trial;
}

}  // namespace limen
