#pragma once

#include "analysis/category/model.h"
#include "paradigms/gabor/design.h"

namespace limen::gabor {

/// What a model expects in one condition.
struct Prediction {
  /// None in a task that has no cues.
  Value cue;
  double accuracy = 0;
  std::optional<double> confidence;
  std::vector<double> answer_chances;
};

/// A category model at the Gabor task.
class Observer : public ModelObserver {
 public:
  Observer(const Design& design, const CategoryModel& model, CategoryParameters parameters,
           double contrast_half);
  /// Parameters that are left out take typical values, and lapses 0 unless all are left out.
  static Observer read(const Design& design, const CategoryModel& model, const Setting* given);

  [[nodiscard]] std::string description() const override;
  void require_able(const Task& task) const override;
  [[nodiscard]] std::vector<double> answer_chances(
      const Trial& trial, std::optional<std::size_t> previous_answer) const override;
  /// For each condition of the task.
  [[nodiscard]] std::vector<Prediction> predict(const Task& task, double level) const;

 private:
  [[nodiscard]] int responses() const;
  [[nodiscard]] CategoryParameters at_contrast(std::size_t answers, double contrast) const;

  Design design_;
  const CategoryModel* model_;
  CategoryParameters parameters_;
  double contrast_half_;
};

/// A choice alone takes the middle boundary.
CategoryParameters for_choice_alone(const CategoryModel& model, CategoryParameters parameters);

/// The models' index for a trial's cue. Training has none, and counts as valid, since its one patch
/// has all the observer's attention.
int condition_of(const Values& values);

}  // namespace limen::gabor
