#pragma once

#include <array>

#include "analysis/staircase/grid.h"
#include "analysis/staircase/procedure.h"

namespace limen {

struct QuestPlan {
  enum class Placement {
    /// QUEST+ (Watson 2017): where the posterior is expected to lose most entropy.
    entropy,
    /// Classic QUEST (Watson & Pelli 1983; King-Smith et al. 1994): nearest the threshold's
    /// estimate.
    mean,
    median,
    mode,
  };

  Grid grid;
  Placement placement = Placement::entropy;
  /// Whose entropy counts: location, spread, guess and lapse. With only some, this is psi-marginal
  /// (Prins 2013).
  std::array<bool, 4> counted{true, true, true, true};
  /// The chance of a 1 that classic QUEST aims at. Without one, it aims at the location.
  std::optional<double> target;
  bool operator==(const QuestPlan&) const = default;
};

/// The posterior mean and SD of the chance of a 1 at one level.
struct CurvePoint {
  double level = 0, mean = 0, sd = 0;
};

/// A posterior on a grid. Copies share their tables.
class QuestPlus : public Procedure {
 public:
  explicit QuestPlus(const QuestPlan& plan);
  [[nodiscard]] std::unique_ptr<Procedure> clone() const override {
    return std::make_unique<QuestPlus>(*this);
  }

  /// What each level is expected to take from the entropy of the counted parameters, in nats.
  [[nodiscard]] std::vector<double> information() const;
  [[nodiscard]] double next_level() const override;
  void update(double level, bool response) override;

  /// For the parameters that are not fixed.
  [[nodiscard]] std::vector<ParameterEstimate> estimates() const override;
  [[nodiscard]] std::vector<std::string> edges() const override;
  [[nodiscard]] std::vector<CurvePoint> curve() const;

 private:
  struct Tables;

  [[nodiscard]] std::vector<double> marginal_information() const;
  void find_marginals();

  std::shared_ptr<const Tables> tables_;
  /// By location, then spread, then pair of asymptotes.
  std::vector<double> mass_;
  /// Of location, spread, guess and lapse.
  std::array<std::vector<double>, 4> marginals_;
  int updates_ = 0;
};

}  // namespace limen
