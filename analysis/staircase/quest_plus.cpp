#include "analysis/staircase/quest_plus.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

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

float flushed(double value) { return static_cast<float>(value < least_float ? 0 : value); }

std::vector<double> normalised(std::vector<double> weights) {
  const double total = std::reduce(weights.begin(), weights.end());
  for (double& weight : weights) weight /= total;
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

  Grid grid;
  /// For each pair of asymptotes: p = guess + range · F.
  std::vector<double> guess, lapse, range, prior;
  /// In order of offset, and so of row.
  std::vector<Pair> pairs;
  /// F by row and spread.
  std::vector<float> rise;
  /// The entropy of the response by row, spread and pair of asymptotes.
  std::vector<float> entropy;

  explicit Tables(Grid source) : grid(std::move(source)) {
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
    for (Pair& pair : pairs) {
      if (offsets.empty() || pair.offset - offsets.back() > rounding)
        offsets.push_back(pair.offset);
      pair.row = offsets.size() - 1;
    }
    entropy.reserve(offsets.size() * grid.spread.values.size() * guess.size());
    for (const double offset : offsets) add_row(offset);
  }

  void pair_asymptotes() {
    const Axis guesses = grid.guess.value_or(Axis::fixed(0));
    const std::vector<double> guess_prior = normalised(guesses.prior);
    const std::vector<double> lapse_prior = normalised(grid.lapse.prior);
    for (std::size_t g = 0; g < guesses.values.size(); ++g) {
      for (std::size_t l = 0; l < grid.lapse.values.size(); ++l) {
        lapse.push_back(grid.lapse.values[l]);
        guess.push_back(grid.guess ? guesses.values[g] : lapse.back());
        range.push_back(1 - guess.back() - lapse.back());
        prior.push_back(guess_prior[g] * lapse_prior[l]);
      }
    }
  }

  void add_row(double offset) {
    for (const double spread : grid.spread.values) {
      const double f = grid.function->rise(offset, spread);
      rise.push_back(flushed(f));
      for (std::size_t a = 0; a < guess.size(); ++a) {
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

QuestPlus::QuestPlus(const Grid& grid) : tables_(std::make_shared<Tables>(grid)) {
  const std::vector<double> spread_prior = normalised(grid.spread.prior);
  for (const double location : normalised(grid.location.prior)) {
    for (const double spread : spread_prior) {
      for (const double asymptotes : tables_->prior)
        mass_.push_back(location * spread * asymptotes);
    }
  }
}

// The mutual information of response and parameters is h(Σ wp) − Σ w·h(p), which needs no
// logarithm for each grid point. As p is linear in the asymptotes, Σ wp sums over them only once.
std::vector<double> QuestPlus::information() const {
  const Tables& tables = *tables_;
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

double QuestPlus::next_level(double highest) const {
  const std::vector<double>& levels = tables_->grid.levels;
  const auto allowed = std::ranges::upper_bound(levels, highest) - levels.begin();
  if (allowed == 0) throw std::invalid_argument("every level of the staircase is too high");
  const std::vector<double> gain = information();
  return levels[std::max_element(gain.begin(), gain.begin() + allowed) - gain.begin()];
}

void QuestPlus::update(double level, bool response) {
  const double base = response ? 0 : 1;
  const double sign = response ? 1 : -1;
  tables_->for_each_chance(level, [&](std::size_t index, double p) {
    mass_[index] *= std::max(base + sign * p, least_chance);
  });
  mass_ = normalised(std::move(mass_));
}

std::vector<ParameterEstimate> QuestPlus::estimates() const {
  const Tables& tables = *tables_;
  const Grid& grid = tables.grid;
  const std::size_t peak = std::ranges::max_element(mass_) - mass_.begin();
  std::vector<ParameterEstimate> estimates;
  // A parameter keeps each of its values for `stride` grid points in a row.
  const auto add = [&](std::string_view name, const std::vector<double>& values,
                       std::size_t stride) {
    std::vector<double> marginal(values.size());
    for (auto point = mass_.begin(); point != mass_.end();) {
      for (double& mass : marginal) {
        const auto end = point + static_cast<std::ptrdiff_t>(stride);
        mass += std::reduce(point, end);
        point = end;
      }
    }
    const double mean = std::inner_product(values.begin(), values.end(), marginal.begin(), 0.0);
    double variance = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
      variance += marginal[i] * (values[i] - mean) * (values[i] - mean);
    }
    estimates.push_back({name, mean, std::sqrt(variance), values[peak / stride % values.size()]});
  };
  const std::size_t asymptotes = tables.guess.size();
  if (grid.location.values.size() > 1) {
    add("location", grid.location.values, grid.spread.values.size() * asymptotes);
  }
  if (grid.spread.values.size() > 1)
    add(grid.function->spread_name, grid.spread.values, asymptotes);
  if (grid.guess && grid.guess->values.size() > 1) add("guess", tables.guess, 1);
  if (grid.lapse.values.size() > 1) add("lapse", tables.lapse, 1);
  return estimates;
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
