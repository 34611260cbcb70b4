#pragma once

#include <deque>
#include <map>
#include <string>

#include "app/devices/station.h"
#include "paradigms/paradigm.h"

namespace limen {

/// A model observer at a perfect display, in virtual time.
class ModelStation : public Station {
 public:
  ModelStation(const Rig& rig, const ModelObserver& observer, Seed seed);

  [[nodiscard]] Description description() const override;
  void prepare(const Trial& trial) override;
  Instant show(const Scene& scene, Moment moment) override;
  std::optional<InputEvent> poll() override;

 private:
  std::size_t choose(const Trial& trial, Random& random);
  /// A place where a click gives this answer.
  [[nodiscard]] Point aim(const Trial& trial, std::size_t answer, Random& random) const;

  Geometry geometry_;
  Seconds period_;
  const ModelObserver& observer_;
  Seed seed_;
  Instant now_;
  std::deque<InputEvent> events_;
  /// By block name and number of answers.
  std::map<std::pair<std::string, std::size_t>, std::optional<std::size_t>> previous_answers_;
};

}  // namespace limen
