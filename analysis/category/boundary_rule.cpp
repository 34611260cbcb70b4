// With boundaries b on |x|, P(response ≤ r) = Φ((b_r − s)/σ) − Φ((−b_r − s)/σ).

#include "analysis/category/rule.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "analysis/category/boundary_rule.cpp"
#include <hwy/foreach_target.h>

#include "analysis/simd/normal-inl.h"

HWY_BEFORE_NAMESPACE();
namespace limen::HWY_NAMESPACE {
namespace {

class BoundaryRule : public Rule {
 public:
  BoundaryRule(const CategoryModel& model, const CategoryDesign& design, const Batches& trials)
      : power_(model.power),
        by_condition_(model.kind == CategoryModel::Kind::by_condition),
        responses_(design.responses),
        trials_(trials) {}

  void begin(const CategoryParameters& parameters, Shares shares) override {
    parameters_ = &parameters;
    shares_ = shares;
  }

  void chances(const Batches::Batch& batch, float* chances) override {
    choose_terms(batch);
    const int middle = responses_ / 2 - 1;
    for (std::size_t at = 0; at < batch.size; at += lanes) {
      const Floats sigma = MulAdd(load(&trials_.obliqueness[batch.first + at]),
                                  all(parameters_->psi), all(parameters_->sigma[batch.condition]));
      store(all(1) / sigma, &precision_[at]);
      store(power_ == 2 ? sigma * sigma : sigma, &growth_[at]);
      store(power_ == 2 ? sigma + sigma : all(1), &growth_rate_[at]);
      store(all(batch.response == responses_ - 1 ? 1 : 0), &whole_[at]);
      store(all(0), &tails_[at]);
      store(all(batch.response > middle ? 1 : 0), &choice_[at]);
      store(all(0), &by_sigma_[at]);
    }
    for (Term& term : std::span(terms_.data(), term_count_)) add_term(batch, term);
    for (std::size_t at = 0; at < batch.size; at += lanes) {
      store(MulAdd(load(&whole_[at]) + load(&tails_[at]), all(shares_.response),
                   load(&choice_[at]) * all(shares_.choice)),
            chances + at);
    }
  }

  Shares add_gradient(const Batches::Batch& batch, const float* weights,
                      CategoryParameters& gradient) override {
    Floats response = all(0);
    Floats choice = all(0);
    Floats sigma = all(0);
    Floats psi = all(0);
    for (std::size_t at = 0; at < batch.size; at += lanes) {
      const Floats weight = load(weights + at);
      const Floats by_sigma = weight * load(&by_sigma_[at]);
      response = MulAdd(weight, load(&whole_[at]) + load(&tails_[at]), response);
      choice = MulAdd(weight, load(&choice_[at]), choice);
      sigma += by_sigma;
      psi = MulAdd(by_sigma, load(&trials_.obliqueness[batch.first + at]), psi);
    }
    gradient.sigma[batch.condition] += total(sigma);
    gradient.psi += total(psi);
    for (const Term& term : std::span(terms_.data(), term_count_)) {
      Floats k = all(0);
      Floats m = all(0);
      for (std::size_t at = 0; at < batch.size; at += lanes) {
        const Floats by_boundary = load(weights + at) * load(&term.by_boundary[at]);
        k += by_boundary;
        m = MulAdd(by_boundary, load(&growth_[at]), m);
      }
      gradient.k[term.boundary] += total(k);
      if (power_ > 0) gradient.m[term.boundary] += total(m);
    }
    return {total(response), total(choice)};
  }

 private:
  using Array = std::array<float, Batches::most_trials>;

  /// A boundary, and the sign with which the chance of falling below it enters each q.
  struct Term {
    int boundary = 0, in_response = 0, in_choice = 0;
    alignas(64) Array by_boundary{};
  };

  /// A trial needs at most three: those on each side of its response, and the middle one.
  void choose_terms(const Batches::Batch& batch) {
    const int middle = responses_ / 2 - 1;
    term_count_ = 0;
    for (int boundary = 0; boundary < responses_ - 1; ++boundary) {
      const int in_response =
          (boundary == batch.response ? 1 : 0) - (boundary == batch.response - 1 ? 1 : 0);
      if (in_response == 0 && boundary != middle) continue;
      Term& term = terms_[term_count_++];
      term.boundary = by_condition_ ? batch.condition : boundary;
      term.in_response = in_response;
      term.in_choice = boundary != middle ? 0 : batch.response > middle ? -1 : 1;
    }
  }

  void add_term(const Batches::Batch& batch, Term& term) {
    const Floats k = all(parameters_->k[term.boundary]);
    const Floats m = all(power_ > 0 ? parameters_->m[term.boundary] : 0);
    const Floats in_response = all(term.in_response);
    const Floats in_choice = all(term.in_choice);
    const Floats share = all(term.in_response * shares_.response + term.in_choice * shares_.choice);
    const float* tilts = &trials_.tilt[batch.first];
    for (std::size_t at = 0, end = batch.size; at < end; at += lanes) {
      const Floats precision = load(&precision_[at]);
      const Floats boundary = Max(MulAdd(m, load(&growth_[at]), k), all(0));
      const Floats near = (boundary - load(tilts + at)) * precision;
      const Floats far = (boundary + load(tilts + at)) * precision;
      const Floats near_density = normal_density(near);
      const Floats far_density = normal_density(far);
      // Whole numbers and tails are summed apart, so that a tiny chance is not lost in 1 − 1.
      const Floats near_tail = normal_tail(near, near_density);
      const Floats whole = IfThenElseZero(near > all(0), all(1));
      const Floats tails =
          IfThenElse(near > all(0), Neg(near_tail), near_tail) - normal_tail(far, far_density);
      store(MulAdd(in_response, whole, load(&whole_[at])), &whole_[at]);
      store(MulAdd(in_response, tails, load(&tails_[at])), &tails_[at]);
      store(MulAdd(in_choice, tails, MulAdd(in_choice, whole, load(&choice_[at]))), &choice_[at]);

      const Floats scale = IfThenElseZero(boundary > all(0), share * precision);
      const Floats by_boundary = scale * (near_density + far_density);
      const Floats spreading = MulAdd(near, near_density, far * far_density);
      store(by_boundary, &term.by_boundary[at]);
      store(MulAdd(by_boundary, m * load(&growth_rate_[at]),
                   NegMulAdd(scale, spreading, load(&by_sigma_[at]))),
            &by_sigma_[at]);
    }
  }

  std::array<Term, 3> terms_;
  /// For each trial of the batch: 1/σ, σ^power and its derivative; q(response) in two parts,
  /// q(choice), and the derivative of their mixture by σ.
  alignas(64) Array precision_{}, growth_{},
      growth_rate_{}, whole_{}, tails_{}, choice_{}, by_sigma_{};
  std::size_t term_count_ = 0;
  int power_;
  bool by_condition_;
  int responses_;
  const Batches& trials_;
  const CategoryParameters* parameters_ = nullptr;
  Shares shares_;
};

}  // namespace

Rule* new_boundary_rule(const CategoryModel& model, const CategoryDesign& design,
                        const Batches& trials) {
  return new BoundaryRule(model, design, trials);
}

}  // namespace limen::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace limen {

HWY_EXPORT(new_boundary_rule);

std::unique_ptr<Rule> boundary_rule(const CategoryModel& model, const CategoryDesign& design,
                                    const Batches& trials) {
  return std::unique_ptr<Rule>(HWY_DYNAMIC_DISPATCH(new_boundary_rule)(model, design, trials));
}

}  // namespace limen
#endif
