#include "app/devices/model_station.h"

#include <cmath>

namespace limen {

ModelStation::ModelStation(const Rig& rig, const ModelObserver& observer, Seed seed)
    : geometry_(rig.geometry),
      period_(seconds_from({1}, rig.refresh)),
      observer_(observer),
      seed_(std::move(seed)) {}

Station::Description ModelStation::description() const {
  return {geometry_, "virtual time", std::nullopt, observer_.description()};
}

void ModelStation::prepare(const Trial& trial) {
  press_.reset();
  if (trial.answers.empty()) return;
  Random random(seed_, trial.place, Random::Use::model_observer);
  std::size_t answer = 0;
  // A text screen has just the one key.
  if (trial.answers.size() > 1) {
    std::optional<std::size_t>& previous =
        previous_answers_[{trial.block_name, trial.answers.size()}];
    answer = random.weighted(observer_.answer_chances(trial, previous));
    previous = answer;
  }
  int flips_to_onset = 1;
  for (const Epoch& epoch : trial.epochs) {
    if (!epoch.frames) break;
    flips_to_onset += epoch.frames->value;
  }
  // The models say nothing of response times, so these are log-normal about 0.6 s.
  const Seconds response_time{0.6 * std::exp(random.normal(0, 0.35))};
  press_ = {.time = after(now_, flips_to_onset * period_ + response_time),
            .key = trial.answers[answer].key};
}

Instant ModelStation::show(const Scene& /*scene*/, Moment /*moment*/) {
  now_ = after(now_, period_);
  return now_;
}

std::optional<InputEvent> ModelStation::poll() {
  if (!press_ || press_->time > now_) return std::nullopt;
  return std::exchange(press_, std::nullopt);
}

}  // namespace limen
