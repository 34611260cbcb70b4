#pragma once

#include <array>
#include <cmath>
#include <vector>

namespace limen {

class Tape;

/// A number whose history is on a Tape, or a constant.
struct Traced {
  Traced(double constant = 0) : value(constant) {}  // NOLINT(google-explicit-constructor)

  double value;
  Tape* tape = nullptr;
  /// Place 0 takes the derivatives by constants.
  std::size_t place = 0;
};

/// Reverse-mode differentiation, for the few dozen operations between a sampler's coordinates and a
/// model's parameters. Likelihoods have their own gradients.
class Tape {
 public:
  void clear() { steps_.assign(1, {}); }
  Traced input(double value) { return add(value, {}, 0, {}, 0); }

  Traced add(double value, const Traced& a, double by_a, const Traced& b, double by_b) {
    Traced result(value);
    result.tape = this;
    result.place = steps_.size();
    steps_.push_back({{a.place, b.place}, {by_a, by_b}});
    return result;
  }

  /// Adds weight · `term` to the sum that is being differentiated.
  void include(const Traced& term, double weight) { steps_[term.place].derivative += weight; }

  void propagate() {
    for (std::size_t place = steps_.size() - 1; place > 0; --place) {
      const Step& step = steps_[place];
      steps_[step.from[0]].derivative += step.by[0] * step.derivative;
      steps_[step.from[1]].derivative += step.by[1] * step.derivative;
    }
  }

  [[nodiscard]] double derivative(const Traced& input) const {
    return steps_[input.place].derivative;
  }

 private:
  struct Step {
    std::array<std::size_t, 2> from{};
    std::array<double, 2> by{};
    double derivative = 0;
  };

  std::vector<Step> steps_{1};
};

inline Traced traced(double value, const Traced& a, double by_a, const Traced& b = {},
                     double by_b = 0) {
  Tape* tape = a.tape != nullptr ? a.tape : b.tape;
  return tape != nullptr ? tape->add(value, a, by_a, b, by_b) : value;
}

inline Traced operator+(const Traced& a, const Traced& b) {
  return traced(a.value + b.value, a, 1, b, 1);
}
inline Traced operator-(const Traced& a, const Traced& b) {
  return traced(a.value - b.value, a, 1, b, -1);
}
inline Traced operator*(const Traced& a, const Traced& b) {
  return traced(a.value * b.value, a, b.value, b, a.value);
}
inline Traced operator/(const Traced& a, const Traced& b) {
  const double ratio = a.value / b.value;
  return traced(ratio, a, 1 / b.value, b, -ratio / b.value);
}
inline Traced log(const Traced& a) { return traced(std::log(a.value), a, 1 / a.value); }
inline Traced exp(const Traced& a) {
  const double value = std::exp(a.value);
  return traced(value, a, value);
}

}  // namespace limen
