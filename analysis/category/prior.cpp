#include "analysis/category/prior.h"

#include <algorithm>
#include <cmath>

namespace limen {
namespace {

std::vector<Interval> boundary_ranges(const CategoryModel& model, const CategoryDesign& design) {
  const int count = design.responses - 1;
  if (model.kind == CategoryModel::Kind::by_condition)
    return {static_cast<std::size_t>(design.conditions), {0, 40}};
  const bool bayes = model.kind == CategoryModel::Kind::bayes;
  if (count == 1) return {bayes ? Interval{-10, 10} : Interval{0, 40}};
  // The paper has four levels of confidence. Other scales keep the pattern of its ranges.
  std::vector<Interval> ranges;
  for (int index = 0; index < count; ++index) {
    const int from_end = count - 1 - index;
    if (bayes) {
      constexpr std::array<Interval, 4> lowest_first{{{-15, 2}, {0, 15}, {0, 4}, {0, 3}}};
      ranges.push_back(index == 0 ? Interval{0, 30} : lowest_first[std::min(from_end, 3)]);
    } else {
      ranges.push_back({0, from_end == 0 ? 90.0 : index < count / 2 ? 10.0 : 30.0});
    }
  }
  return ranges;
}

}  // namespace

CategoryPrior default_prior(const CategoryModel& model, const CategoryDesign& design) {
  CategoryPrior prior{
      .sigma = {static_cast<std::size_t>(design.conditions), {std::exp(-4), std::exp(5)}},
      .psi = {0, 30},
      .k = boundary_ranges(model, design),
      .m = {static_cast<std::size_t>(design.responses - 1), {0, 10}},
      .sigma_d = {std::exp(-10), std::exp(2)},
      .lapse = {0, 1},
      .lapse_1 = {0, 0.25},
      .lapse_4 = {0, 0.25},
      .lapse_confidence = {0, 0.4},
      .lapse_repeat = {0, 0.4}};
  prior.m.front() = {-30, 30};
  return prior;
}

}  // namespace limen
