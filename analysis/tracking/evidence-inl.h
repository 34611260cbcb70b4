// The decision rules, with a trial in each lane.
#if defined(LIMEN_EVIDENCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef LIMEN_EVIDENCE_INL_H
#undef LIMEN_EVIDENCE_INL_H
#else
#define LIMEN_EVIDENCE_INL_H
#endif

#include "analysis/tracking/percept-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {

/// Two such values can be multiplied without making a slow denormal, and the floor adds nothing
/// that a float could hold to a sum of at least 1.
HWY_INLINE Floats floored_exp(Floats exponent) { return hn::Exp(Tag(), Max(exponent, all(-41))); }

/// A sum of terms factor · exp(exponent), over the greatest exp(exponent) so far.
struct ScaledSum {
  Floats top, sum;

  HWY_INLINE void add(Floats exponent, Floats factor) {
    const Floats shrink = floored_exp(Neg(Abs(exponent - top)));
    sum = IfThenElse(top < exponent, MulAdd(sum, shrink, factor), MulAdd(factor, shrink, sum));
    top = Max(top, exponent);
  }
};

class Evidence {
 public:
  explicit Evidence(const tracking::Simulation& simulation)
      : condition_(simulation.condition),
        rule_(simulation.rule),
        count_(condition_.set_size),
        network_(sorting_network(count_)) {
    for (const int size : condition_.known_counts) {
      subset_chances_.push_back(1 / tracking::combinations(count_, size));
      members_.push_back(simulation.subsets() > 0 ? subsets_of(size) : std::vector<int>{});
    }
  }

  /// Above 0 for a counterclockwise report.
  HWY_INLINE Floats balance(const Percept& percept, Floats deviation, double sigma) {
    for (int index = 0; index < count_; ++index) {
      const Pair& pair = percept.pairs[index];
      const Floats change = MulAdd(pair.turns, deviation, pair.change);
      drives_[index].values = MulAdd(change, all(1 / sigma), pair.noise) * pair.precision;
    }
    if (rule_ != tracking::Rule::bayes) return without_inference();
    ScaledSum total{all(-1e30), all(0)};
    for (const double known : condition_.known_deviations) {
      add_known(percept, known / sigma, total);
      add_known(percept, -known / sigma, total);
    }
    if (condition_.known_deviations.empty()) add_unknown(percept, total);
    return total.sum;
  }

 private:
  /// The members of each subset of this size, one subset after another.
  [[nodiscard]] std::vector<int> subsets_of(int size) const {
    std::vector<int> members;
    std::vector<int> chosen(count_);
    std::fill_n(chosen.begin(), size, 1);
    do {
      for (int index = 0; index < count_; ++index) {
        if (chosen[index] != 0) members.push_back(index);
      }
    } while (std::prev_permutation(chosen.begin(), chosen.end()));
    return members;
  }

  [[nodiscard]] HWY_INLINE Floats without_inference() const {
    Floats result = all(0);
    for (int index = 0; index < count_; ++index) {
      const Floats drive = drives_[index].values;
      result = rule_ == tracking::Rule::average
                   ? result + drive
                   : IfThenElse(Abs(result) < Abs(drive), drive, result);
    }
    return result;
  }

  /// The sum over subsets of each size is an elementary symmetric polynomial of the pairs'
  /// likelihood ratios. Their logs reach the thousands, so they are sorted and each order is scaled
  /// by its own greatest product.
  HWY_INLINE void add_known(const Percept& percept, double turn, ScaledSum& total) {
    for (int index = 0; index < count_; ++index) {
      logs_[index].values = MulSub(drives_[index].values, all(turn),
                                   percept.pairs[index].precision * all(turn * turn / 2));
    }
    for (const auto& [first, second] : network_) {
      const Floats greater = Max(logs_[first].values, logs_[second].values);
      logs_[second].values = Min(logs_[first].values, logs_[second].values);
      logs_[first].values = greater;
    }
    const int highest = condition_.known_counts.back();
    orders_[0] = {all(1), all(1), all(0)};
    for (int index = 0; index < count_; ++index) {
      const Floats log = logs_[index].values;
      const Floats fall = index > 0 ? floored_exp(log - logs_[index - 1].values) : all(1);
      for (int size = std::min(index, highest); size > 0; --size) {
        Order& order = orders_[size];
        order.newest = Max(order.newest * fall, all(1e-18));
        order.sum = MulAdd(orders_[size - 1].sum, order.newest, order.sum);
      }
      if (index < highest) orders_[index + 1] = {all(1), all(1), orders_[index].log_scale + log};
    }
    for (std::size_t index = 0; index < subset_chances_.size(); ++index) {
      const Order& order = orders_[condition_.known_counts[index]];
      total.add(order.log_scale, order.sum * all(std::copysign(subset_chances_[index], turn)));
    }
  }

  /// With a flat prior on the turn, the evidence for one sense less that for the other is
  /// exp(t²/2) · (2Φ(t) − 1) / √precision for each subset.
  HWY_INLINE void add_unknown(const Percept& percept, ScaledSum& total) const {
    for (std::size_t index = 0; index < members_.size(); ++index) {
      for (auto member = members_[index].begin(); member != members_[index].end();) {
        Floats drive = all(0);
        Floats precision = all(0);
        for (const auto end = member + condition_.known_counts[index]; member != end; ++member) {
          drive += drives_[*member].values;
          precision += percept.pairs[*member].precision;
        }
        const Floats sd = all(1) / Sqrt(precision);
        const Floats t = drive * sd;
        const Floats lean = NegMulAdd(all(2), normal_tail(t, normal_density(t)), all(1));
        total.add(t * t * all(0.5), CopySign(lean * sd * all(subset_chances_[index]), t));
      }
    }
  }

  /// Of the subsets of one size.
  struct Order {
    /// Their products over the greatest, and the newest ratio over the least in that greatest.
    Floats sum, newest;
    Floats log_scale;
  };

  /// Each pair's change over its variance.
  std::array<Lanes, tracking::most_dots> drives_, logs_;
  std::array<Order, tracking::most_dots + 1> orders_;
  const tracking::Condition& condition_;
  tracking::Rule rule_;
  int count_;
  SortingNetwork network_;
  /// For each of the known counts.
  std::vector<double> subset_chances_;
  std::vector<std::vector<int>> members_;
};

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
