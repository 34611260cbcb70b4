#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "analysis/category/trials.h"

namespace limen {

/// Orientations, noise and boundaries are in degrees. `Number` is a double, or whatever stands for
/// one: a prior's range, say.
template <class Number>
struct CategoryValues {
  /// Measurement noise for each condition, and the extra at oblique orientations.
  std::vector<Number> sigma;
  Number psi{};
  /// Boundaries or criteria, and how each boundary moves with the noise.
  std::vector<Number> k, m;
  /// Noise on the log posterior ratio.
  Number sigma_d{};
  /// A random choice, where there is no confidence to report.
  Number lapse{};
  /// A random choice at the lowest and at the highest confidence. Those between lie on a line.
  Number lapse_1{}, lapse_4{};
  /// The rule's choice at a random confidence; the previous response again.
  Number lapse_confidence{}, lapse_repeat{};
};

using CategoryParameters = CategoryValues<double>;

class Rule;

/// An observer of Denison, Adler, Carrasco & Ma (2018), who measures x ~ Normal(s, σ²) with
/// σ = sigma[condition] + psi · |sin(πs / 90)|.
struct CategoryModel {
  enum class Kind {
    /// Compares |x| with rising boundaries max(0, k + m · σ^power).
    boundaries,
    /// Has one boundary for each condition, and so no confidence.
    by_condition,
    /// Compares a noisy log posterior ratio with falling criteria k.
    bayes,
  };

  std::string_view name;
  Kind kind;
  /// 0 in the models that have no m.
  int power;
  std::unique_ptr<Rule> (*rule)(const CategoryModel&, const CategoryDesign&, const Batches&);
  /// Round values near those of the published observers: three conditions, eight responses.
  CategoryParameters typical;

  [[nodiscard]] bool can_give(int responses) const {
    return kind != Kind::by_condition || responses == 2;
  }

  /// Calls visit(name, member, count) for each of the model's parameters in this design, where
  /// `count` is the length of a list.
  template <class Number, class Visit>
  void for_each_parameter(const CategoryDesign& design, Visit visit) const {
    using All = CategoryValues<Number>;
    visit("sigma", &All::sigma, design.conditions);
    visit("psi", &All::psi, 1);
    visit("k", &All::k, kind == Kind::by_condition ? design.conditions : design.responses - 1);
    if (power > 0) visit("m", &All::m, design.responses - 1);
    if (kind == Kind::bayes) visit("sigma_d", &All::sigma_d, 1);
    if (design.responses == 2) {
      visit("lapse", &All::lapse, 1);
    } else {
      visit("lapse_1", &All::lapse_1, 1);
      visit("lapse_4", &All::lapse_4, 1);
      visit("lapse_confidence", &All::lapse_confidence, 1);
    }
    visit("lapse_repeat", &All::lapse_repeat, 1);
  }

  /// The address of each number in `values`, in the order of `parameter_names`. Sizes its lists.
  template <class Number>
  std::vector<Number*> numbers_in(CategoryValues<Number>& values,
                                  const CategoryDesign& design) const {
    std::vector<Number*> numbers;
    for_each_parameter<Number>(design, [&](std::string_view, auto member, int count) {
      if constexpr (requires { (values.*member).resize(0); }) {
        (values.*member).resize(count);
        for (Number& number : values.*member) numbers.push_back(&number);
      } else {
        numbers.push_back(&(values.*member));
      }
    });
    return numbers;
  }

  template <class Number>
  [[nodiscard]] std::vector<Number> listed(CategoryValues<Number> values,
                                           const CategoryDesign& design) const {
    std::vector<Number> list;
    for (const Number* number : numbers_in(values, design)) list.push_back(*number);
    return list;
  }

  /// Such as "sigma[1]" and "psi".
  [[nodiscard]] std::vector<std::string> parameter_names(const CategoryDesign& design) const;
};

std::span<const CategoryModel> category_models();
/// There must be one of that name.
const CategoryModel& category_model(std::string_view name);

/// The share of trials on which the rule decides. Below 0, the lapses are impossible.
double rule_share(const CategoryParameters& parameters, int responses);

}  // namespace limen
