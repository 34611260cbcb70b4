#pragma once

#include <cstdint>

#include "analysis/staircase/procedure.h"

namespace limen {

/// Goes through a list of levels again and again, in a fresh order each time.
class ConstantStimuli : public Procedure {
 public:
  ConstantStimuli(std::vector<double> levels, std::uint64_t seed);
  [[nodiscard]] std::unique_ptr<Procedure> clone() const override {
    return std::make_unique<ConstantStimuli>(*this);
  }

  [[nodiscard]] double next_level() const override { return left_.back(); }
  void update(double level, bool response) override;
  [[nodiscard]] std::vector<ParameterEstimate> estimates() const override { return {}; }

 private:
  void deal();

  std::vector<double> levels_, left_;
  std::uint64_t seed_, round_ = 0;
};

/// From 0 to count − 1. It depends on its arguments alone.
std::size_t keyed_index(std::uint64_t seed, std::uint64_t round, std::size_t count);

}  // namespace limen
