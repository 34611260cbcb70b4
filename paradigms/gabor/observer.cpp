#include "paradigms/gabor/observer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "analysis/category/boundary_model.h"
#include "analysis/category/lapses.h"
#include "paradigms/gabor/design.h"
#include "paradigms/input/quantities.h"

namespace limen::gabor {
namespace {

constexpr Lapses typical_lapses{
    .choice = 0.02, .lowest = 0.004, .highest = 0.002, .confidence = 0.02, .repeat = 0.01};

std::vector<double> numbers(const std::vector<Setting>& items) {
  std::vector<double> values;
  values.reserve(items.size());
  for (const Setting& item : items) values.push_back(item.number());
  return values;
}

double not_negative(const Setting& setting) {
  if (setting.number() < 0) setting.refuse("it cannot be negative", "Give 0 or more");
  return setting.number();
}

std::vector<double> rising(const Setting& list) {
  std::vector<double> values = list.is_list() ? numbers(list.items()) : std::vector{list.number()};
  if (!std::ranges::is_sorted(values) || values.size() % 2 == 0) {
    list.refuse("expected one value for each boundary, in rising order",
                "Give 7 for eight responses, or 1 for a choice alone");
  }
  return values;
}

std::vector<double> middle(const std::vector<double>& values) {
  return values.empty() ? values : std::vector{values[values.size() / 2]};
}

class BoundaryObserver : public ModelObserver {
 public:
  BoundaryObserver(const BoundaryModel& model, const Setting* given)
      : model_(model),
        parameters_(model.typical),
        lapses_(given != nullptr ? Lapses{} : typical_lapses) {
    if (given == nullptr) return;
    Names keys{"sigma", "psi", "k", "contrast_half"};
    if (model.power > 0) keys.push_back("m");
    for (const auto& [name, member] : lapse_names) keys.push_back(name);
    given->allow(keys);
    read_noise(*given);
    read_boundaries(*given);
    for (const auto& [name, member] : lapse_names) {
      if (const Setting* lapse = given->find(name)) lapses_.*member = not_negative(*lapse);
    }
    if (lapses_.keep(2) < 0 || lapses_.keep(responses()) < 0) {
      given->refuse("the lapses add up to more than 1", "Make them smaller");
    }
  }

  [[nodiscard]] std::string description() const override {
    std::string text = fmt::format("{} {{sigma: [{}], psi: {}, k: [{}]", model_.name,
                                   fmt::join(parameters_.sigma, ", "), parameters_.psi,
                                   fmt::join(parameters_.k, ", "));
    if (model_.power > 0) text += fmt::format(", m: [{}]", fmt::join(parameters_.m, ", "));
    for (const auto& [name, member] : lapse_names) {
      text += fmt::format(", {}: {}", name, lapses_.*member);
    }
    return text + fmt::format(", contrast_half: {}}}", contrast_half_);
  }

  void require_able(const Task& task) const override {
    const std::size_t answers = task.outline().answers;
    if (answers == 2 || answers == responses()) return;
    throw InputError({"--model"},
                     fmt::format("this {} observer has {} responses, but a block needs {}",
                                 model_.name, responses(), answers),
                     model_.by_condition
                         ? "Use another model, or stop before the confidence blocks with --sessions"
                         : fmt::format("Give k {} values in --params", answers - 1));
  }

  [[nodiscard]] std::vector<double> answer_chances(
      const Trial& trial, std::optional<std::size_t> previous_answer) const override {
    // Training has no cue, and the one patch has all the observer's attention.
    const auto cue = trial.values.find("cue");
    const std::size_t condition =
        cue == trial.values.end()
            ? 0
            : std::ranges::find(cue_names, text_of(cue->second)) - cue_names.begin();
    BoundaryParameters now = parameters_;
    // No part of the published models: without it a staircase would have nothing to find.
    const double contrast = std::max(std::get<double>(trial.values.at("contrast")), 1e-12);
    now.sigma[condition] *= std::hypot(1, contrast_half_ / contrast);
    if (trial.answers.size() == 2 && !model_.by_condition) {
      now.k = middle(now.k);
      now.m = middle(now.m);
    }
    const double orientation = std::get<double>(trial.values.at("orientation"));
    return with_lapses(model_.response_probabilities(now, condition, orientation), lapses_,
                       previous_answer);
  }

 private:
  static constexpr std::array lapse_names{
      std::pair{"lapse", &Lapses::choice}, std::pair{"lapse_1", &Lapses::lowest},
      std::pair{"lapse_4", &Lapses::highest}, std::pair{"lapse_confidence", &Lapses::confidence},
      std::pair{"lapse_repeat", &Lapses::repeat}};

  [[nodiscard]] std::size_t responses() const {
    return model_.by_condition ? 2 : parameters_.k.size() + 1;
  }

  void read_noise(const Setting& given) {
    if (const Setting* sigma = given.find("sigma")) {
      parameters_.sigma = numbers(sigma->items(cue_names.size()));
      for (const Setting& item : sigma->items()) require_positive(item, item.number());
    }
    if (const Setting* psi = given.find("psi")) parameters_.psi = not_negative(*psi);
    if (const Setting* half = given.find("contrast_half")) contrast_half_ = not_negative(*half);
  }

  void read_boundaries(const Setting& given) {
    if (const Setting* k = given.find("k")) {
      parameters_.k = model_.by_condition ? numbers(k->items(cue_names.size())) : rising(*k);
    }
    if (const Setting* m = given.find("m")) parameters_.m = rising(*m);
    if (model_.power > 0 && parameters_.k.size() != parameters_.m.size()) {
      given.refuse(fmt::format("k has {} but m has {}", counted(parameters_.k.size(), "value"),
                               parameters_.m.size()),
                   "Give both, with one value for each boundary");
    }
  }

  const BoundaryModel& model_;
  BoundaryParameters parameters_;
  Lapses lapses_;
  double contrast_half_ = 0.05;
};

}  // namespace

std::unique_ptr<ModelObserver> read_observer(const Setting& model, const Setting* parameters) {
  return std::make_unique<BoundaryObserver>(model.pick(boundary_models()), parameters);
}

}  // namespace limen::gabor
