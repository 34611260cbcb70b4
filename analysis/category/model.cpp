#include "analysis/category/model.h"

#include <algorithm>
#include <array>

#include "analysis/category/rule.h"

namespace limen {
namespace {

CategoryParameters typical(std::vector<double> k, std::vector<double> m = {}) {
  return {.sigma = {3, 7, 13},
          .psi = 5,
          .k = std::move(k),
          .m = std::move(m),
          .sigma_d = 0.2,
          .lapse = 0.02,
          .lapse_1 = 0.004,
          .lapse_4 = 0.002,
          .lapse_confidence = 0.02,
          .lapse_repeat = 0.01};
}

}  // namespace

std::span<const CategoryModel> category_models() {
  using enum CategoryModel::Kind;
  static const std::array models{
      CategoryModel{"fixed", boundaries, 0, boundary_rule,
                    typical({0.5, 2.5, 4, 7, 8.5, 11, 15.5})},
      CategoryModel{
          "linear", boundaries, 1, boundary_rule,
          typical({1, 2.5, 3.5, 4, 4.5, 5, 6.5}, {-0.15, -0.05, 0.1, 0.45, 0.8, 1.25, 1.8})},
      CategoryModel{"quadratic", boundaries, 2, boundary_rule,
                    typical({1, 3, 4, 5.5, 6, 7, 9}, {-0.03, -0.02, 0, 0.025, 0.09, 0.14, 0.17})},
      CategoryModel{"bayes", bayes, 0, bayes_rule, typical({1, 0.7, 0.4, 0, -0.3, -0.8, -1.8})},
      CategoryModel{"free", by_condition, 0, boundary_rule, typical({6, 8, 13})},
  };
  return models;
}

std::vector<std::string> CategoryModel::parameter_names(const CategoryDesign& design) const {
  std::vector<std::string> names;
  for_each_parameter<double>(design, [&](const std::string& stem, auto member, int count) {
    const bool list = !std::is_same_v<decltype(member), double CategoryParameters::*>;
    for (int index = 1; index <= count; ++index) {
      names.push_back(list ? stem + '[' + std::to_string(index) + ']' : stem);
    }
  });
  return names;
}

double rule_share(const CategoryParameters& parameters, int responses) {
  const double random = responses == 2 ? parameters.lapse
                                       : (parameters.lapse_1 + parameters.lapse_4) * responses / 4 +
                                             parameters.lapse_confidence;
  return 1 - random - parameters.lapse_repeat;
}

const CategoryModel& category_model(std::string_view name) {
  return *std::ranges::find(category_models(), name, &CategoryModel::name);
}

}  // namespace limen
