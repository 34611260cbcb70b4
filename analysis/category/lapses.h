#pragma once

#include <optional>
#include <vector>

namespace limen {

/// The ways in which a response can ignore the decision rule.
struct Lapses {
  /// A random choice, where there is no confidence to report.
  double choice = 0;
  /// A random choice at the lowest and at the highest confidence. Those between lie on a line.
  double lowest = 0, highest = 0;
  /// The rule's choice, at a random confidence.
  double confidence = 0;
  /// The previous response again.
  double repeat = 0;

  /// The share of trials on which the rule decides, given the number of responses.
  [[nodiscard]] double keep(std::size_t responses) const;
};

/// Mixes lapses into a rule's probabilities, which run from sure category 1 to sure category 2.
/// With no previous response there is nothing to repeat, and the result sums to 1 − repeat.
std::vector<double> with_lapses(const std::vector<double>& rule, const Lapses& lapses,
                                std::optional<std::size_t> previous);

}  // namespace limen
