#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace limen {

struct ParameterEstimate {
  std::string_view name;
  double mean = 0, sd = 0;
  /// Its value at the peak of the joint posterior, where there is one.
  std::optional<double> mode;
};

/// A way to choose each trial's level from the responses so far. Higher levels bring more responses
/// of 1. Its state follows from its updates alone, which is what makes resuming exact.
class Procedure {
 public:
  virtual ~Procedure() = default;
  [[nodiscard]] virtual std::unique_ptr<Procedure> clone() const = 0;

  [[nodiscard]] virtual double next_level() const = 0;
  /// Any level will do, whether or not it was the one asked for.
  virtual void update(double level, bool response) = 0;

  /// The threshold comes first, if there is one.
  [[nodiscard]] virtual std::vector<ParameterEstimate> estimates() const = 0;
  [[nodiscard]] virtual int reversals() const { return 0; }
  /// A sentence for each limit that the procedure is pressing against.
  [[nodiscard]] virtual std::vector<std::string> edges() const { return {}; }
};

}  // namespace limen
