#pragma once

#include "analysis/staircase/procedure.h"

namespace limen {

/// Transformed (Levitt 1971) and weighted (Kaernbach 1991) up-down rules.
struct UpDownRule {
  double start = 0, lowest = 0, highest = 0;
  /// The run of 1s that lowers the level, and of 0s that raises it.
  int down = 1, up = 1;
  /// Steps down. Each after the first applies from the reversal in `changes`, that one included.
  std::vector<double> steps;
  std::vector<int> changes;
  /// A step up, over a step down.
  double up_factor = 1;
  /// If above 0, the levels asked for are its multiples.
  double grain = 0;

  /// The chance of a step down before a step up, at this chance of a 1.
  [[nodiscard]] double chance_of_falling(double p) const;
  /// The chance of a 1 at which the level is expected to stay put.
  [[nodiscard]] double target() const;
  /// The nearest level that the limits and the grain allow.
  [[nodiscard]] double asked(double level) const;
  bool operator==(const UpDownRule&) const = default;
};

class UpDown : public Procedure {
 public:
  explicit UpDown(UpDownRule rule) : rule_(std::move(rule)), level_(rule_.start) {}
  [[nodiscard]] std::unique_ptr<Procedure> clone() const override {
    return std::make_unique<UpDown>(*this);
  }

  [[nodiscard]] double next_level() const override;
  void update(double level, bool response) override;

  /// The mean of an even number of reversals: the latest, made with the last step size.
  [[nodiscard]] std::vector<ParameterEstimate> estimates() const override;
  [[nodiscard]] int reversals() const override { return static_cast<int>(reversals_.size()); }
  [[nodiscard]] std::vector<std::string> edges() const override;

 private:
  UpDownRule rule_;
  double level_;
  /// The length of the current run: positive for 1s.
  int run_ = 0;
  int direction_ = 0;
  /// Steps in a row that a limit has cut short.
  int blocked_ = 0;
  std::vector<double> reversals_;
};

}  // namespace limen
