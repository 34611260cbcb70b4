#include "analysis/staircase/quest_plus.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "analysis/staircase/dot_product.h"

namespace limen {
namespace {

// No response is ever quite impossible, or one slip could empty the posterior.
constexpr double least_chance = 1e-100;
// Lighter points are dropped from the sums in floats, where denormal products are slow.
constexpr double least_float = 1e-18;

double binary_entropy(double p) {
  return p <= 0 || p >= 1 ? 0 : -p * std::log(p) - (1 - p) * std::log1p(-p);
}

/// h(Σ wp) − Σ W·h(P), given each cell's mass W and the part of it, W·P, that gives a 1.
double information_in(const std::vector<double>& masses, const std::vector<double>& ones) {
  double gain = binary_entropy(std::reduce(ones.begin(), ones.end()));
  for (std::size_t cell = 0; cell < ones.size(); ++cell) {
    if (masses[cell] > least_float)
      gain -= masses[cell] * binary_entropy(ones[cell] / masses[cell]);
  }
  return gain;
}

float flushed(double value) { return static_cast<float>(value < least_float ? 0 : value); }

std::vector<double> normalised(std::vector<double> weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight *= 1 / total;
  return weights;
}

}  // namespace

/// A level and a location matter only through their offset, and evenly spaced grids repeat most
/// offsets. Keeping one row for each distinct offset lets the tables stay in cache.
struct QuestPlus::Tables {
  struct Pair {
    double offset;
    std::size_t level, location, row;
  };

  QuestPlan plan;
  const Grid& grid = plan.grid;
  /// For each pair of asymptotes: p = guess + range · F.
  std::vector<double> guess, range, prior;
  /// In order of offset, and so of row.
  std::vector<Pair> pairs;
  /// The same, by level and then location.
  std::vector<std::vector<std::size_t>> rows_by_level;
  /// F by row and spread.
  std::vector<float> rise;
  /// The entropy of the response by row, spread and pair of asymptotes.
  std::vector<float> entropy;

  explicit Tables(QuestPlan source) : plan(std::move(source)) {
    pair_asymptotes();
    for (std::size_t level = 0; level < grid.levels.size(); ++level) {
      for (std::size_t location = 0; location < grid.location.values.size(); ++location) {
        pairs.push_back({grid.function->offset(grid.levels[level], grid.location.values[location]),
                         level, location, 0});
      }
    }
    std::ranges::stable_sort(pairs, {}, &Pair::offset);
    const double rounding = 1e-12 * (pairs.back().offset - pairs.front().offset);
    std::vector<double> offsets;
    rows_by_level.assign(grid.levels.size(), std::vector<std::size_t>(grid.location.values.size()));
    for (Pair& pair : pairs) {
      if (offsets.empty() || pair.offset - offsets.back() > rounding)
        offsets.push_back(pair.offset);
      pair.row = offsets.size() - 1;
      rows_by_level[pair.level][pair.location] = pair.row;
    }
    if (counts_all()) entropy.reserve(offsets.size() * grid.spread.values.size() * guess.size());
    for (const double offset : offsets) add_row(offset);
  }

  [[nodiscard]] bool counts_all() const { return plan.counted == QuestPlan().counted; }
  /// Of location, spread, guess and lapse. A guess that is tied to the lapse has one value.
  [[nodiscard]] std::array<const Axis*, 4> axes() const {
    static const Axis tied = Axis::fixed(0);
    return {&grid.location, &grid.spread, grid.guess ? &*grid.guess : &tied, &grid.lapse};
  }
  [[nodiscard]] std::string_view name(std::size_t axis) const {
    return std::array<std::string_view, 4>{"location", grid.function->spread_name, "guess",
                                           "lapse"}[axis];
  }

  void pair_asymptotes() {
    const Axis& guesses = *axes()[2];
    const std::vector<double> guess_prior = normalised(guesses.prior);
    const std::vector<double> lapse_prior = normalised(grid.lapse.prior);
    for (std::size_t g = 0; g < guesses.values.size(); ++g) {
      for (std::size_t l = 0; l < grid.lapse.values.size(); ++l) {
        guess.push_back(grid.guess ? guesses.values[g] : grid.lapse.values[l]);
        range.push_back(1 - guess.back() - grid.lapse.values[l]);
        prior.push_back(guess_prior[g] * lapse_prior[l]);
      }
    }
  }

  void add_row(double offset) {
    for (const double spread : grid.spread.values) {
      const double f = grid.function->rise(offset, spread);
      rise.push_back(flushed(f));
      for (std::size_t a = 0; a < guess.size() && counts_all(); ++a) {
        entropy.push_back(flushed(binary_entropy(guess[a] + range[a] * f)));
      }
    }
  }

  /// Calls visit(index, p) with each grid point's chance of a 1 at `level`.
  template <class Visit>
  void for_each_chance(double level, Visit visit) const {
    std::size_t first = 0;
    for (const double location : grid.location.values) {
      const double offset = grid.function->offset(level, location);
      for (const double spread : grid.spread.values) {
        const double f = grid.function->rise(offset, spread);
        for (std::size_t a = 0; a < guess.size(); ++a) visit(first + a, guess[a] + range[a] * f);
        first += guess.size();
      }
    }
  }
};

QuestPlus::QuestPlus(const QuestPlan& plan) : tables_(std::make_shared<Tables>(plan)) {
  const Grid& grid = plan.grid;
  const std::vector<double> spread_prior = normalised(grid.spread.prior);
  for (const double location : normalised(grid.location.prior)) {
    for (const double spread : spread_prior) {
      for (const double asymptotes : tables_->prior)
        mass_.push_back(location * spread * asymptotes);
    }
  }
  find_marginals();
}

// The mutual information of response and parameters is h(Σ wp) − Σ w·h(p), which needs no
// logarithm for each grid point. As p is linear in the asymptotes, Σ wp sums over them only once.
std::vector<double> QuestPlus::information() const {
  const Tables& tables = *tables_;
  if (!tables.counts_all()) return marginal_information();
  const std::size_t asymptotes = tables.guess.size();
  const std::size_t spreads = tables.grid.spread.values.size();
  const std::size_t row_length = spreads * asymptotes;

  std::vector<float> weights(mass_.size());
  std::ranges::transform(mass_, weights.begin(), flushed);
  std::vector<float> range_weights(mass_.size() / asymptotes);
  double mean_guess = 0;
  for (std::size_t shape = 0; shape < range_weights.size(); ++shape) {
    const double* mass = &mass_[shape * asymptotes];
    mean_guess += std::transform_reduce(mass, mass + asymptotes, tables.guess.begin(), 0.0);
    range_weights[shape] =
        flushed(std::transform_reduce(mass, mass + asymptotes, tables.range.begin(), 0.0));
  }

  std::vector<double> chance(tables.grid.levels.size(), mean_guess);
  std::vector<double> gain(chance.size());
  for (const Tables::Pair& pair : tables.pairs) {
    chance[pair.level] += dot_product(&tables.rise[pair.row * spreads],
                                      &range_weights[pair.location * spreads], spreads);
    gain[pair.level] -= dot_product(&tables.entropy[pair.row * row_length],
                                    &weights[pair.location * row_length], row_length);
  }
  for (std::size_t level = 0; level < gain.size(); ++level) {
    gain[level] += binary_entropy(chance[level]);
  }
  return gain;
}

// The grid points that agree in the counted parameters make one cell.
std::vector<double> QuestPlus::marginal_information() const {
  const Tables& tables = *tables_;
  const std::size_t spreads = tables.grid.spread.values.size();
  const std::size_t lapses = tables.grid.lapse.values.size();
  std::array<std::size_t, 4> sizes{};
  for (std::size_t axis = 0; axis < 4; ++axis)
    sizes[axis] = tables.plan.counted[axis] ? tables.axes()[axis]->values.size() : 1;
  const std::size_t parts = sizes[2] * sizes[3];
  const auto first_cell = [&](std::size_t location, std::size_t spread) {
    return (location % sizes[0] * sizes[1] + spread % sizes[1]) * parts;
  };

  std::vector<double> cell_mass(sizes[0] * sizes[1] * parts);
  std::vector<double> guessed(cell_mass.size());
  std::vector<double> ranges(mass_.size() / tables.guess.size() * parts);
  for (std::size_t shape = 0, point = 0; point < mass_.size(); ++shape) {
    const std::size_t first = first_cell(shape / spreads, shape % spreads);
    for (std::size_t a = 0; a < tables.guess.size(); ++a, ++point) {
      const std::size_t part = parts == 1 ? 0 : a / lapses % sizes[2] * sizes[3] + a % sizes[3];
      cell_mass[first + part] += mass_[point];
      guessed[first + part] += mass_[point] * tables.guess[a];
      ranges[shape * parts + part] += mass_[point] * tables.range[a];
    }
  }
  std::vector<double> gain;
  for (const std::vector<std::size_t>& rows : tables.rows_by_level) {
    std::vector<double> ones = guessed;
    for (std::size_t location = 0; location < rows.size(); ++location) {
      double* cell = &ones[first_cell(location, 0)];
      for (std::size_t spread = 0; spread<spreads; ++spread, cell += sizes[1]> 1 ? parts : 0) {
        const double rise = tables.rise[rows[location] * spreads + spread];
        for (std::size_t part = 0; part < parts; ++part)
          cell[part] += rise * ranges[(location * spreads + spread) * parts + part];
      }
    }
    gain.push_back(information_in(cell_mass, ones));
  }
  return gain;
}

double QuestPlus::next_level() const {
  using enum QuestPlan::Placement;
  const QuestPlan& plan = tables_->plan;
  const Grid& grid = plan.grid;
  if (plan.placement == entropy) {
    const std::vector<double> gain = information();
    return grid.levels[std::ranges::max_element(gain) - gain.begin()];
  }
  const std::vector<double>& locations = grid.location.values;
  std::vector<double> below(locations.size());
  std::partial_sum(marginals_[0].begin(), marginals_[0].end(), below.begin());
  const ParameterEstimate estimate = estimates().front();
  double aim = plan.placement == mean ? estimate.mean
               : plan.placement == mode
                   ? estimate.mode.value()
                   : locations[std::ranges::lower_bound(below, 0.5) - below.begin()];
  if (plan.target)
    aim = Curve{grid.function, aim, grid.spread.values[0], tables_->guess[0], grid.lapse.values[0]}
              .level_at(*plan.target);
  return std::ranges::min(grid.levels, {}, [&](double level) { return std::abs(level - aim); });
}

void QuestPlus::update(double level, bool response) {
  const double base = response ? 0 : 1;
  const double sign = response ? 1 : -1;
  tables_->for_each_chance(level, [&](std::size_t index, double p) {
    mass_[index] *= std::max(base + sign * p, least_chance);
  });
  mass_ = normalised(std::move(mass_));
  find_marginals();
  ++updates_;
}

void QuestPlus::find_marginals() {
  const std::array<const Axis*, 4> axes = tables_->axes();
  for (std::size_t axis = 0; axis < 4; ++axis)
    marginals_[axis].assign(axes[axis]->values.size(), 0);
  std::vector<double> asymptotes(tables_->guess.size());
  const double* point = mass_.data();
  for (double& location : marginals_[0]) {
    for (double& spread : marginals_[1]) {
      const double sum = std::reduce(point, point + asymptotes.size());
      location += sum;
      spread += sum;
      for (double& mass : asymptotes) mass += *point++;
    }
  }
  for (std::size_t a = 0; a < asymptotes.size(); ++a) {
    marginals_[2][a / marginals_[3].size()] += asymptotes[a];
    marginals_[3][a % marginals_[3].size()] += asymptotes[a];
  }
}

std::vector<ParameterEstimate> QuestPlus::estimates() const {
  const std::size_t peak = std::ranges::max_element(mass_) - mass_.begin();
  std::size_t stride = mass_.size();
  std::vector<ParameterEstimate> estimates;
  for (std::size_t axis = 0; axis < 4; ++axis) {
    const std::vector<double>& values = tables_->axes()[axis]->values;
    stride /= values.size();
    if (values.size() == 1) continue;
    const double mean =
        std::inner_product(values.begin(), values.end(), marginals_[axis].begin(), 0.0);
    double variance = 0;
    for (std::size_t i = 0; i < values.size(); ++i)
      variance += marginals_[axis][i] * (values[i] - mean) * (values[i] - mean);
    estimates.push_back(
        {tables_->name(axis), mean, std::sqrt(variance), values[peak / stride % values.size()]});
  }
  return estimates;
}

// An end is the outer twentieth of an axis, and it must hold most of the posterior and far more
// than it held of the prior.
std::vector<std::string> QuestPlus::edges() const {
  constexpr int fewest_updates = 10;
  std::vector<std::string> edges;
  for (std::size_t axis = 0; axis < 4 && updates_ >= fewest_updates; ++axis) {
    const Axis& range = *tables_->axes()[axis];
    const std::vector<double> prior = normalised(range.prior);
    const std::ptrdiff_t width = (std::ssize(prior) + 19) / 20;
    for (const bool top : {false, true}) {
      // A rate of 0 is a limit of nature, not of the grid.
      if (axis >= 2 && !top && range.values.front() == 0) continue;
      const auto end = [&](const std::vector<double>& mass) {
        return top ? std::reduce(mass.end() - width, mass.end())
                   : std::reduce(mass.begin(), mass.begin() + width);
      };
      if (end(marginals_[axis]) <= std::max(0.5, 3 * end(prior))) continue;
      edges.push_back("the posterior of " + std::string(tables_->name(axis)) +
                      " is piling up at the " + (top ? "top" : "bottom") + " of its grid");
    }
  }
  return edges;
}

std::vector<CurvePoint> QuestPlus::curve() const {
  std::vector<CurvePoint> curve;
  for (const double level : tables_->grid.levels) {
    double mean = 0;
    double mean_square = 0;
    tables_->for_each_chance(level, [&](std::size_t index, double p) {
      mean += mass_[index] * p;
      mean_square += mass_[index] * p * p;
    });
    curve.push_back({level, mean, std::sqrt(std::max(0.0, mean_square - mean * mean))});
  }
  return curve;
}

}  // namespace limen
