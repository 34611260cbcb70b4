#pragma once

#include "analysis/tracking/prediction.h"
#include "paradigms/dots/design.h"

namespace limen::dots {

/// A tracking model that looks at each trial's dots.
class Observer : public ModelObserver {
 public:
  Observer(std::shared_ptr<const Design> design, const tracking::Observer& observer)
      : design_(std::move(design)), observer_(observer) {}

  [[nodiscard]] std::string description() const override;
  void require_able(const Task& task) const override;
  [[nodiscard]] std::vector<double> answer_chances(
      const Trial& trial, std::optional<std::size_t> previous_answer) const override;

 private:
  std::shared_ptr<const Design> design_;
  tracking::Observer observer_;
};

}  // namespace limen::dots
