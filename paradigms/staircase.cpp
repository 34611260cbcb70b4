#include "paradigms/staircase.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "paradigms/input/quantities.h"

namespace limen {
namespace {

constexpr double most_entries = 100e6;
constexpr int most_points = 2000;

constexpr std::array scales{
    LevelScale{"linear", [](double level) { return level; }},
    LevelScale{"ln", [](double level) { return std::exp(level); }},
    LevelScale{"log10", [](double level) { return std::pow(10, level); }},
    LevelScale{"db", [](double level) { return std::pow(10, level / 20); }},
};

void read_prior(const Setting& prior, Axis& axis) {
  prior.allow({"normal", "beta"});
  if (prior.entries().size() != 1) {
    prior.refuse("expected one distribution",
                 "Write {normal: [mean, sd]} or {beta: [alpha, beta]}");
  }
  const Setting& family = prior.entries().front();
  const Setting& first = family.items(2)[0];
  const Setting& second = family.items(2)[1];
  require_positive(second, second.number());
  if (family.key() == "normal") {
    axis.set_normal_prior(first.number(), second.number());
  } else {
    require_positive(first, first.number());
    axis.set_beta_prior(first.number(), second.number());
  }
  const double total = std::reduce(axis.prior.begin(), axis.prior.end());
  if (std::isinf(total)) {
    prior.refuse("its density is infinite at an end of the grid", "Keep the grid off 0 and 1");
  }
  if (!std::isnormal(total)) {
    prior.refuse("it has no mass on the grid", "Move or widen the prior, or the grid");
  }
}

Axis read_range(const Setting& range, const Names& keys) {
  range.allow(keys);
  const double from = range["from"].number();
  const double to = range["to"].number();
  if (from >= to || range["count"].number() == 1) {
    range.refuse(
        "a grid needs two or more points, in rising order",
        "Make 'to' greater than 'from' and 'count' 2 or more; a fixed parameter is a number");
  }
  const int count = range["count"].integer(2, most_points);
  const Setting* spacing = range.find("spacing");
  const bool by_ratio = spacing != nullptr && spacing->one_of({"linear", "log"}) == 1;
  if (by_ratio) require_positive(range["from"], from);
  Axis axis = by_ratio ? Axis::logarithmic(from, to, count) : Axis::linear(from, to, count);
  if (const Setting* prior = range.find("prior")) read_prior(*prior, axis);
  return axis;
}

Axis read_parameter(const Setting& setting) {
  if (!setting.is_map()) return Axis::fixed(setting.number());
  return read_range(setting, {"from", "to", "count", "spacing", "prior"});
}

void require_above_zero(const Setting& setting, const std::vector<double>& values) {
  if (values.front() <= 0) setting.refuse("it reaches zero or below", "Start above zero");
}

void check_asymptotes(const Setting& staircase, const Grid& grid) {
  const Axis& guess = grid.guess ? *grid.guess : grid.lapse;
  if (guess.values.front() < 0 || grid.lapse.values.front() < 0 ||
      guess.values.back() + grid.lapse.values.back() > 1 + 1e-12) {
    staircase["lapse"].refuse("the guess and lapse rates are not probabilities of a rising curve",
                              "Keep both at 0 or more, and their sum at 1 or less");
  }
}

}  // namespace

Grid read_grid(const Setting& staircase, Names other_keys) {
  other_keys.insert(other_keys.end(), {"method", "function", "levels", "location", "scale", "slope",
                                       "guess", "lapse"});
  staircase.allow(other_keys);
  static_cast<void>(staircase["method"].one_of({"quest+"}));
  const PsychometricFunction& function = staircase["function"].pick(psychometric_functions());
  if (const Setting* other = staircase.find(function.spread_name == "scale" ? "slope" : "scale")) {
    other->refuse(fmt::format("the function {} has none", function.name),
                  fmt::format("Give its '{}'", function.spread_name));
  }
  Grid grid{.function = &function,
            .levels = read_range(staircase["levels"], {"from", "to", "count", "spacing"}).values,
            .location = read_parameter(staircase["location"]),
            .spread = read_parameter(staircase[function.spread_name]),
            .lapse = read_parameter(staircase["lapse"])};
  const Setting& guess = staircase["guess"];
  if (guess.is_map() || guess.word() != "lapse") grid.guess = read_parameter(guess);

  require_above_zero(staircase[function.spread_name], grid.spread.values);
  if (function.by_ratio) {
    require_above_zero(staircase["levels"], grid.levels);
    require_above_zero(staircase["location"], grid.location.values);
  }
  check_asymptotes(staircase, grid);
  if (grid.location.values.front() > grid.levels.back() ||
      grid.location.values.back() < grid.levels.front()) {
    staircase["location"].refuse("it lies wholly outside the levels",
                                 "Write both on the same scale");
  }
  if (grid.entries() == static_cast<double>(grid.levels.size())) {
    staircase.refuse("every parameter is fixed, so there is nothing to estimate",
                     "Give 'location' a range: {from, to, count}");
  }
  if (grid.entries() > most_entries) {
    staircase.refuse(fmt::format("levels times parameter values come to {:.0f} million entries",
                                 grid.entries() / 1e6),
                     fmt::format("Lower the counts to stay within {} million", most_entries / 1e6));
  }
  return grid;
}

Staircase read_staircase(const Setting& staircase, double ceiling) {
  Staircase result{.grid = read_grid(staircase, {"levels_are"})};
  if (staircase.find("levels_are") == nullptr) {
    staircase.refuse("it does not say what scale its levels are on",
                     "Add 'levels_are:' with one of linear, ln, log10, dB");
  }
  result.scale = &staircase["levels_are"].pick(scales);
  const std::vector<double>& levels = result.grid.levels;
  if (result.scale->value_of(levels.front()) < 0) {
    staircase["levels"].refuse("it reaches below zero", "Start at 0 or above, or set levels_are");
  }
  const auto too_high = std::ranges::upper_bound(levels, ceiling, {}, result.scale->value_of);
  if (too_high - levels.begin() < 2) {
    staircase["levels"].refuse(
        fmt::format("this display can make fewer than two of them: its ceiling is {:.4g}", ceiling),
        "Lower the levels, or check levels_are");
  }
  result.highest_level = *(too_high - 1);
  return result;
}

}  // namespace limen
