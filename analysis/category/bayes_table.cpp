// With K(x, s) the density of |x| given the tilt s,
//
//     d(x) = log ∫ K(x, s) p(s | 1) ds − log ∫ K(x, s) p(s | 2) ds
//     P(response ≤ r | s) = ∫ K(x, s) Φ((d(x) − k_r) / sigma_d) dx
//
// One matrix of K serves both. Its grids widen as the noise does, so a sigma of 0.05 beside a psi
// of 11 costs only a few more nodes. Φ may be a sharp step, so it is taken on a finer grid, to
// which K and d are interpolated.

#include "analysis/category/bayes_table.h"

#include <algorithm>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/category/bayes_table.cpp"
#include <hwy/foreach_target.h>

#include "analysis/simd/normal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {
namespace {

/// Between nodes, in SDs of the noise there.
constexpr double spacing = 0.4;
/// Noise so low that it would need more is blurred to what these resolve.
constexpr std::size_t most_nodes = 512;
/// Fine points between two nodes.
constexpr std::size_t parts = 8;
constexpr std::size_t stencil = lagrange_scales.size();
/// K is even in x. With nodes at the two negative places, each cell has its whole stencil.
constexpr std::size_t mirrored = 2;

constexpr auto fine_weights = [] {
  std::array<std::array<double, stencil>, parts> weights{};
  for (std::size_t part = 0; part < parts; ++part) {
    weights[part] = lagrange_scales;
    const double x = mirrored + (static_cast<double>(part) + 0.5) / parts;
    for (std::size_t node = 0; node < stencil; ++node) {
      for (std::size_t other = 0; other < stencil; ++other) {
        if (other != node) weights[part][node] *= x - static_cast<double>(other);
      }
    }
  }
  return weights;
}();

/// Rows of one value for each x, with zeros on both sides for stencils to run into.
class Rows {
 public:
  void reset(std::size_t rows, std::size_t columns) {
    stride_ = columns + Batches::padding;
    values_.assign(rows * stride_ + Batches::padding, 0);
  }
  float* operator[](std::size_t row) { return &values_[Batches::padding + row * stride_]; }

 private:
  std::vector<float> values_;
  std::size_t stride_ = 0;
};

Floats interpolate(const float* nodes, std::size_t part) {
  Floats sum = all(0);
  for (std::size_t node = 0; node < stencil; ++node)
    sum = MulAdd(all(fine_weights[part][node]), load(nodes + node), sum);
  return sum;
}

/// The transpose of `interpolate`, over all the parts that start at this row.
Floats collect(Rows& fine, std::size_t first_row, std::size_t at) {
  Floats sum = all(0);
  for (std::size_t part = 0; part < parts; ++part) {
    Floats own = all(0);
    for (std::size_t node = 0; node < stencil; ++node) {
      own = MulAdd(all(fine_weights[part][node]), load(fine[first_row + part] + at - node), own);
    }
    sum += own;
  }
  return sum;
}

class Table : public BayesTable {
 public:
  Table(const CategoryDesign& design, int condition, double greatest_tilt)
      : sds_(design.category_sds),
        criteria_(design.responses - 1),
        condition_(condition),
        greatest_tilt_(greatest_tilt) {}

  void compute(const CategoryParameters& parameters) override {
    parameters_ = &parameters;
    place_tilts();
    place_measurements();
    fill_kernel();
    decide();
    below.resize(criteria_ * nodes.count);
    weights.assign(below.size(), 0);
    for (std::size_t r = 0; r < criteria_; ++r) {
      for (std::size_t i = 0; i < nodes.count; ++i) {
        Floats sum = all(0);
        for (std::size_t at = 0; at < columns_; at += lanes)
          sum = MulAdd(load(passes_[r] + at), load(kernel_[i] + at), sum);
        below[r * nodes.count + i] = static_cast<float>(total(sum));
      }
    }
  }

  void add_gradient(CategoryParameters& gradient) override {
    through_decisions(gradient);
    Floats sigma = all(0);
    Floats psi = all(0);
    for (std::size_t at = 0; at < columns_; at += lanes) {
      const Floats by_d = collect(by_fine_d_, 0, at);
      const Floats by_narrow = by_d / load(line_[narrow] + at);
      const Floats by_wide = by_d / load(line_[wide] + at);
      for (std::size_t i = 0; i < nodes.count; ++i) {
        Floats by_kernel = by_narrow * all(tilts_[i].prior[0]) - by_wide * all(tilts_[i].prior[1]);
        for (std::size_t r = 0; r < criteria_; ++r) {
          by_kernel = MulAdd(all(weights[r * nodes.count + i]), load(passes_[r] + at), by_kernel);
        }
        const Floats by_noise = by_kernel * load(kernel_by_noise_[i] + at);
        sigma += by_noise;
        psi = MulAdd(by_noise, all(tilts_[i].obliqueness), psi);
      }
    }
    gradient.sigma[condition_] += total(sigma);
    gradient.psi += total(psi);
  }

 private:
  struct Tilt {
    float tilt, obliqueness, noise;
    /// Each category's density times the quadrature weight.
    std::array<float, 2> prior;
  };
  /// The rows of `line_`: x and its step, p(x | 1), p(x | 2), d, and 1 / the noise on d.
  enum Line { x, dx, narrow, wide, d, d_precision, lines };

  [[nodiscard]] double noise_at(double tilt) const {
    return parameters_->sigma[condition_] + parameters_->psi * obliqueness_of(tilt);
  }

  void place_tilts() {
    const double reach = std::max(5 * sds_[1], 1.1 * greatest_tilt_);
    // The nodes are closer still at 0, where the integrand has a kink.
    const double first = 0.5 * std::min(noise_at(0), sds_[0]);
    const double typical = std::max(3 * sds_[1], 0.7 * reach);
    // The step grows as the noise does, but the priors must be resolved too.
    const double least_noise = typical < 90 ? noise_at(typical) : noise_at(0);
    const double slope = std::clamp((least_noise - 0.9 * first) / typical, 1e-4, 0.25);
    nodes.scale = first / slope;
    const double length = std::log1p(reach / nodes.scale);
    nodes.growth = std::max(spacing * slope, length / (most_nodes - 1));
    nodes.count = std::max(stencil, static_cast<std::size_t>(length / nodes.growth) + 2);

    // Gregory's end weights for the trapezoid rule.
    constexpr std::array ends{19087.0 / 60480, 84199.0 / 60480, 18869.0 / 30240,
                              37621.0 / 30240, 55031.0 / 60480, 61343.0 / 60480};
    const double ratio = std::exp(nodes.growth);
    double shifted = nodes.scale;
    tilts_.resize(nodes.count);
    for (std::size_t i = 0; i < nodes.count; ++i) {
      Tilt& node = tilts_[i];
      const double step = nodes.growth * shifted;
      node.tilt = static_cast<float>(shifted - nodes.scale);
      shifted *= ratio;
      node.obliqueness = static_cast<float>(obliqueness_of(node.tilt));
      node.noise = static_cast<float>(
          std::max(step, parameters_->sigma[condition_] + parameters_->psi * node.obliqueness));
      for (std::size_t category = 0; category < 2; ++category) {
        const auto z = static_cast<float>(node.tilt / sds_[category]);
        node.prior[category] =
            z > 8 ? 0
                  : std::exp(-z * z / 2) *
                        static_cast<float>((i < ends.size() ? ends[i] : 1) * step / sds_[category]);
      }
    }
  }

  /// At scale · sinh(growth · j), which is smooth through 0.
  void place_measurements() {
    const double typical = std::max(3 * sds_[1], 0.7 * greatest_tilt_);
    const double first = tilts_.front().noise;
    const double far = std::max(first, typical < 90 ? noise_at(typical) : 0);
    const double slope = far / (typical + 2 * far);
    const double scale = first / slope;
    const double loudest = std::max(far, noise_at(std::min(45.0, greatest_tilt_)));
    const double length = std::asinh((1.1 * greatest_tilt_ + 5.5 * loudest) / scale);
    const auto needed = static_cast<std::size_t>(length / (spacing * slope)) + stencil;
    columns_ = std::min(most_nodes, (needed / Batches::padding + 1) * Batches::padding);
    const double growth = length / static_cast<double>(columns_ - stencil + 1);
    line_.reset(lines, columns_);
    for (std::size_t at = 0; at < columns_; at += lanes) {
      const Floats angle = (Iota(Tag(), 0) + all(static_cast<double>(at) - mirrored)) * all(growth);
      const Floats sinh = Sinh(Tag(), angle);
      store(all(scale) * sinh, line_[x] + at);
      store(all(scale * growth) * Sqrt(MulAdd(sinh, sinh, all(1))), line_[dx] + at);
    }
    for (Tilt& node : tilts_)
      node.noise =
          std::max(node.noise,
                   static_cast<float>(growth * std::sqrt(scale * scale + node.tilt * node.tilt)));
  }

  void fill_kernel() {
    kernel_.reset(nodes.count, columns_);
    kernel_by_noise_.reset(nodes.count, columns_);
    for (std::size_t at = 0; at < columns_; at += lanes) {
      // Where both underflow, far out, the wide category must still win.
      Floats narrow_sum = all(1e-34);
      Floats wide_sum = all(1e-20);
      const Floats measurement = load(line_[x] + at);
      const Floats step = load(line_[dx] + at);
      for (std::size_t i = 0; i < nodes.count; ++i) {
        const Tilt& node = tilts_[i];
        const Floats precision = all(1 / node.noise);
        const Floats near = (measurement - all(node.tilt)) * precision;
        const Floats far = (measurement + all(node.tilt)) * precision;
        const Floats near_mass = normal_density(near) * step * precision;
        const Floats far_mass = normal_density(far) * step * precision;
        const Floats mass = near_mass + far_mass;
        store(mass, kernel_[i] + at);
        store((MulAdd(near * near, near_mass, far * far * far_mass) - mass) * precision,
              kernel_by_noise_[i] + at);
        narrow_sum = MulAdd(mass, all(node.prior[0]), narrow_sum);
        wide_sum = MulAdd(mass, all(node.prior[1]), wide_sum);
      }
      store(narrow_sum, line_[narrow] + at);
      store(wide_sum, line_[wide] + at);
      store(Log(Tag(), narrow_sum / wide_sum), line_[d] + at);
    }
  }

  /// Finds the chance that d with its noise passes each criterion, as a weight on each node.
  void decide() {
    fine_.reset(parts, columns_);
    fine_density_.reset(criteria_ * parts, columns_);
    fine_d_.reset(parts, columns_);

    passes_.reset(criteria_, columns_);
    for (std::size_t at = 0; at < columns_; at += lanes) {
      // A step sharper than half a fine interval would make the likelihood a staircase.
      const Floats blur = Abs(load(line_[d] + at + mirrored + 1) - load(line_[d] + at + mirrored)) *
                          all(0.5 / parts);
      store(all(1) / Max(blur, all(parameters_->sigma_d)), line_[d_precision] + at);
      for (std::size_t part = 0; part < parts; ++part) {
        store(interpolate(line_[d] + at, part), fine_d_[part] + at);
      }
    }
    for (std::size_t r = 0; r < criteria_; ++r) {
      for (std::size_t at = 0; at < columns_; at += lanes) {
        const Floats width =
            IfThenElseZero(Iota(Tag(), 0) + all(static_cast<double>(at + stencil)) <=
                               all(static_cast<double>(columns_)),
                           all(1.0 / parts));
        for (std::size_t part = 0; part < parts; ++part) {
          const Floats precision = load(line_[d_precision] + at);
          const Floats z = (load(fine_d_[part] + at) - all(parameters_->k[r])) * precision;
          const Floats density = normal_density(z);
          const Floats tail = normal_tail(z, density);
          store(width * IfThenElse(z > all(0), all(1) - tail, tail), fine_[part] + at);
          store(width * density * precision, fine_density_[r * parts + part] + at);
        }
      }
      for (std::size_t at = 0; at < columns_; at += lanes)
        store(collect(fine_, 0, at), passes_[r] + at);
    }
  }

  /// Adds the derivatives by k and sigma_d, and leaves those by d in `by_fine_d_`.
  void through_decisions(CategoryParameters& gradient) {
    by_fine_d_.reset(parts, columns_);
    float* by_passes = fine_[0];
    const Floats own_precision = all(1) / all(parameters_->sigma_d);
    Floats by_noise = all(0);
    for (std::size_t r = 0; r < criteria_; ++r) {
      for (std::size_t at = 0; at < columns_; at += lanes) {
        Floats sum = all(0);
        for (std::size_t i = 0; i < nodes.count; ++i)
          sum = MulAdd(all(weights[r * nodes.count + i]), load(kernel_[i] + at), sum);
        store(sum, by_passes + at);
      }
      Floats by_k = all(0);
      for (std::size_t at = 0; at < columns_; at += lanes) {
        for (std::size_t part = 0; part < parts; ++part) {
          const Floats by_d =
              interpolate(by_passes + at, part) * load(fine_density_[r * parts + part] + at);
          store(load(by_fine_d_[part] + at) + by_d, by_fine_d_[part] + at);
          by_k -= by_d;
          const Floats gap = all(parameters_->k[r]) - load(fine_d_[part] + at);
          by_noise += IfThenElseZero(load(line_[d_precision] + at) == own_precision, by_d * gap);
        }
      }
      gradient.k[r] += total(by_k);
    }
    gradient.sigma_d += total(by_noise) / parameters_->sigma_d;
  }

  std::array<double, 2> sds_;
  std::size_t criteria_;
  int condition_;
  double greatest_tilt_;
  const CategoryParameters* parameters_ = nullptr;
  std::vector<Tilt> tilts_;
  std::size_t columns_ = 0;
  /// K and its derivative have a row for each tilt, and `passes_` one for each criterion.
  Rows line_, kernel_, kernel_by_noise_, passes_;
  /// A row for each part, and in `fine_density_` for each part of each criterion.
  Rows fine_, fine_d_, fine_density_, by_fine_d_;
};

}  // namespace

BayesTable* new_table(const CategoryDesign& design, int condition, double greatest_tilt) {
  return new Table(design, condition, greatest_tilt);
}

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen {

HWY_EXPORT(new_table);

std::unique_ptr<BayesTable> BayesTable::make(const CategoryDesign& design, int condition,
                                             double greatest_tilt) {
  return std::unique_ptr<BayesTable>(
      HWY_DYNAMIC_DISPATCH(new_table)(design, condition, greatest_tilt));
}

}  // namespace limen
#endif
