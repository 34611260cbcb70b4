#pragma once

#include <memory>
#include <vector>

#include "analysis/category/model.h"

namespace limen {

/// A decision rule, as the likelihood uses it. With q the rule's probabilities before lapses, it
/// gives each trial shares.response · q(its response) + shares.choice · q(its choice), and then the
/// derivatives of a weighted sum of those.
class Rule {
 public:
  struct Shares {
    double response = 0, choice = 0;
  };

  virtual ~Rule() = default;
  /// Starts an evaluation. `parameters` must last until it ends.
  virtual void begin(const CategoryParameters& parameters, Shares shares) = 0;
  virtual void chances(const Batches::Batch& batch, float* chances) = 0;
  /// For the batch just given to `chances`. Returns the derivatives by the shares.
  virtual Shares add_gradient(const Batches::Batch& batch, const float* weights,
                              CategoryParameters& gradient) = 0;
  /// Adds what could not be added batch by batch.
  virtual void end(CategoryParameters& /*gradient*/) {}
};

/// Each keeps a reference to the trials.
std::unique_ptr<Rule> boundary_rule(const CategoryModel& model, const CategoryDesign& design,
                                    const Batches& trials);
std::unique_ptr<Rule> bayes_rule(const CategoryModel& model, const CategoryDesign& design,
                                 const Batches& trials);

}  // namespace limen
