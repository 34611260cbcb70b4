#include "app/devices/model_station.h"

#include <stdexcept>

#include "app/session/responder.h"

namespace limen {

ModelStation::ModelStation(const Rig& rig, const ModelObserver& observer, Seed seed)
    : geometry_(rig.geometry),
      period_(seconds_from({1}, rig.refresh)),
      observer_(observer),
      seed_(std::move(seed)) {}

Station::Description ModelStation::description() const {
  return {geometry_, "virtual time", std::nullopt, observer_.description()};
}

std::size_t ModelStation::choose(const Trial& trial, Random& random) {
  std::optional<std::size_t>& previous =
      previous_answers_[{trial.block_name, trial.answers.size()}];
  previous = random.weighted(observer_.answer_chances(trial, previous));
  return *previous;
}

Point ModelStation::aim(const Trial& trial, std::size_t answer, Random& random) const {
  constexpr int most_tries = 100'000;
  const std::optional<Answer::Target>& target = trial.answers[answer].target;
  const Offset centre = target ? offset_from(target->centre) : Offset{};
  const Offset reach = target ? Offset{target->radius, target->radius} : half_size(geometry_);
  Point place = target ? target->centre : Point{};
  // An earlier target may cover the middle of this one.
  for (int tries = 0; tries < most_tries; ++tries) {
    if (answer_to_click(trial, place) == answer) return place;
    place = point_from({centre.x + (2 * random.uniform() - 1) * reach.x,
                        centre.y + (2 * random.uniform() - 1) * reach.y});
  }
  throw std::runtime_error("the model chose a target that earlier ones cover. Move them apart.");
}

void ModelStation::prepare(const Trial& trial) {
  using Kind = InputEvent::Kind;
  events_.clear();
  if (trial.answers.empty()) return;
  Random random(seed_, trial.place, Random::Use::model_observer);
  // A text screen belongs to no block, and is no task for the model.
  const bool is_page = trial.block_name.empty();
  const std::size_t index = is_page ? 0 : choose(trial, random);
  const Seconds response_time = is_page ? observer_.ModelObserver::response_time(trial, random)
                                        : observer_.response_time(trial, random);
  int flips_to_onset = 1;
  for (std::size_t epoch = 0; epoch < opening_of(trial); ++epoch)
    flips_to_onset += trial.epochs[epoch].frames.value().value;
  const Instant halfway = after(now_, flips_to_onset * period_ + response_time / 2);
  const Instant time = after(now_, flips_to_onset * period_ + response_time);
  const Answer& answer = trial.answers[index];
  if (answer.by == Answer::By::key) {
    events_ = {{Kind::key_down, time, answer.key}};
  } else if (answer.by == Answer::By::click) {
    const Point place = aim(trial, index, random);
    events_ = {{.kind = Kind::mouse_moved, .time = halfway, .pointer = place},
               {.kind = Kind::button_down, .time = time, .pointer = place}};
  } else if (answer.by == Answer::By::dial) {
    const int steps = static_cast<int>(index) - static_cast<int>(trial.dial.value().start);
    events_ = {{.kind = Kind::wheel, .time = halfway, .notches = steps}, {Kind::button_down, time}};
  }
}

Instant ModelStation::show(const Scene& /*scene*/, Moment /*moment*/) {
  now_ = after(now_, period_);
  return now_;
}

std::optional<InputEvent> ModelStation::poll() {
  if (events_.empty() || events_.front().time > now_) return std::nullopt;
  const InputEvent event = events_.front();
  events_.pop_front();
  return event;
}

}  // namespace limen
