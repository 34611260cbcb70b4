// Each trial's chances, interpolated from its condition's BayesTable.

#include <algorithm>
#include <map>
#include <numeric>

#include "analysis/category/bayes_table.h"
#include "analysis/category/rule.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/category/bayes_rule.cpp"
#include <hwy/foreach_target.h>

#include "analysis/simd/normal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {
namespace {

constexpr std::size_t stencil = lagrange_scales.size();

class BayesRule : public Rule {
 public:
  BayesRule(const CategoryDesign& design, const Batches& trials)
      : responses_(design.responses), trials_(trials) {
    for (const Batches::Batch& batch : trials.batches) {
      if (tables_.contains(batch.condition)) continue;
      tables_[batch.condition] =
          BayesTable::make(design, batch.condition, std::ranges::max(trials.tilt));
    }
  }

  void begin(const CategoryParameters& parameters, Shares shares) override {
    shares_ = shares;
    for (auto& [condition, table] : tables_) table->compute(parameters);
  }

  void chances(const Batches::Batch& batch, float* chances) override {
    const BayesTable& table = *tables_[batch.condition];
    locate(batch, table.nodes);
    const auto [low, high] = categories(batch);
    response_.resize(table.nodes.count);
    choice_.resize(table.nodes.count);
    mixed_.resize(table.nodes.count);
    between(table, batch.response, batch.response + 1, response_);
    between(table, low, high, choice_);
    for (std::size_t node = 0; node < mixed_.size(); ++node) {
      mixed_[node] = static_cast<float>(shares_.response) * response_[node] +
                     static_cast<float>(shares_.choice) * choice_[node];
    }
    for (std::size_t at = 0; at < batch.size; ++at) {
      float sum = 0;
      for (std::size_t node = 0; node < stencil; ++node)
        sum += weights_[node][at] * mixed_[cells_[at] + node];
      chances[at] = sum;
    }
  }

  Shares add_gradient(const Batches::Batch& batch, const float* weights,
                      CategoryParameters& /*gradient*/) override {
    BayesTable& table = *tables_[batch.condition];
    std::ranges::fill(mixed_, 0);
    for (std::size_t at = 0; at < batch.size; ++at) {
      const float weight = weights[at];
      float* cell = &mixed_[cells_[at]];
      for (std::size_t node = 0; node < stencil; ++node) cell[node] += weights_[node][at] * weight;
    }
    const auto add = [&](int response, double share) {
      if (response == 0 || response == responses_) return;
      float* row = &table.weights[(response - 1) * table.nodes.count];
      for (std::size_t node = 0; node < mixed_.size(); ++node)
        row[node] += static_cast<float>(share) * mixed_[node];
    };
    const auto [low, high] = categories(batch);
    add(batch.response + 1, shares_.response);
    add(batch.response, -shares_.response);
    add(high, shares_.choice);
    add(low, -shares_.choice);
    return {std::transform_reduce(mixed_.begin(), mixed_.end(), response_.begin(), 0.0),
            std::transform_reduce(mixed_.begin(), mixed_.end(), choice_.begin(), 0.0)};
  }

  void end(CategoryParameters& gradient) override {
    for (auto& [condition, table] : tables_) table->add_gradient(gradient);
  }

 private:
  /// The responses that share the batch's choice: the first, and one past the last.
  [[nodiscard]] std::pair<int, int> categories(const Batches::Batch& batch) const {
    const int levels = responses_ / 2;
    return batch.response < levels ? std::pair{0, levels} : std::pair{levels, responses_};
  }

  /// P(low ≤ response < high) at each node.
  void between(const BayesTable& table, int low, int high, std::vector<float>& chances) const {
    for (std::size_t node = 0; node < chances.size(); ++node) {
      const auto below = [&](int response) {
        return response == 0            ? 0
               : response == responses_ ? 1
                                        : table.below[(response - 1) * chances.size() + node];
      };
      chances[node] = below(high) - below(low);
    }
  }

  /// Finds each trial's six nearest nodes, and their weights.
  void locate(const Batches::Batch& batch, const BayesTable::Nodes& nodes) {
    for (std::size_t at = 0; at < batch.size; at += lanes) {
      const Floats place =
          Log1p(Tag(), load(&trials_.tilt[batch.first + at]) * all(1 / nodes.scale)) *
          all(1 / nodes.growth);
      const Floats cell =
          Clamp(Floor(place) - all(2), all(0), all(static_cast<double>(nodes.count - stencil)));
      StoreU(NearestInt(cell), hn::RebindToSigned<Tag>(), &cells_[at]);
      for (std::size_t node = 0; node < stencil; ++node) {
        Floats weight = all(lagrange_scales[node]);
        for (std::size_t other = 0; other < stencil; ++other) {
          if (other != node) weight *= place - cell - all(static_cast<double>(other));
        }
        store(weight, &weights_[node][at]);
      }
    }
  }

  int responses_;
  const Batches& trials_;
  std::map<int, std::unique_ptr<BayesTable>> tables_;
  Shares shares_;
  /// For each node of the batch's table.
  std::vector<float> response_, choice_, mixed_;
  std::array<std::int32_t, Batches::most_trials> cells_{};
  std::array<std::array<float, Batches::most_trials + Batches::padding>, stencil> weights_{};
};

}  // namespace

Rule* new_bayes_rule(const CategoryDesign& design, const Batches& trials) {
  return new BayesRule(design, trials);
}

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen {

HWY_EXPORT(new_bayes_rule);

std::unique_ptr<Rule> bayes_rule(const CategoryModel& /*model*/, const CategoryDesign& design,
                                 const Batches& trials) {
  return std::unique_ptr<Rule>(HWY_DYNAMIC_DISPATCH(new_bayes_rule)(design, trials));
}

}  // namespace limen
#endif
