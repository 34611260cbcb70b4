#include "paradigms/dots/paradigm.h"

#include "paradigms/blocks.h"
#include "paradigms/dots/figures.h"
#include "paradigms/dots/observer.h"
#include "paradigms/dots/parameters.h"
#include "paradigms/dots/task.h"

namespace limen {
namespace {

class DotsParadigm : public Paradigm {
 public:
  explicit DotsParadigm(dots::Design design)
      : design_(std::make_shared<dots::Design>(std::move(design))) {}

  [[nodiscard]] std::vector<std::string> columns() const override {
    return {"set_size",  "deviating",   "deviation",    "sign",
            "choice",    "noisy_items", "target_noisy", "distractor_deviation",
            "condition", "targets"};
  }
  [[nodiscard]] double ceiling() const override { return dots::greatest_deviation; }
  [[nodiscard]] Tasks read_tasks(const Setting& block) const override {
    return dots::tasks_for(design_, design_->blocks.at(block.key()), false);
  }
  [[nodiscard]] std::shared_ptr<const Task> read_practice(const Setting& block) const override {
    return dots::tasks_for(design_, design_->practices.at(block.key()), true).front();
  }
  [[nodiscard]] Figure read_figure(const Setting& figure) const override {
    return dots::read_figure(figure, *design_);
  }
  [[nodiscard]] std::unique_ptr<ModelObserver> model_observer(
      const Setting& model, const Setting* parameters) const override {
    return std::make_unique<dots::Observer>(design_,
                                            dots::read_observer(*design_, model, parameters));
  }
  [[nodiscard]] const std::shared_ptr<const dots::Design>& design() const { return design_; }

 private:
  std::shared_ptr<const dots::Design> design_;
};

std::shared_ptr<const Paradigm> read(const Setting& protocol, const Rig& rig,
                                     const PageStyle& style) {
  return std::make_shared<DotsParadigm>(dots::read_design(protocol, rig, style));
}

}  // namespace

const std::shared_ptr<const dots::Design>& dots::design_of(const Protocol& protocol) {
  return dynamic_cast<const DotsParadigm&>(*protocol.paradigm).design();
}

dots::Conditions dots::steady_conditions(const Setting& protocol, const std::string& name) {
  if (name == practice_block)
    throw InputError({"--block"}, "practice is never fitted", "Choose other blocks");
  const Setting& blocks = protocol["blocks"];
  const bool by_name =
      blocks.entries().size() != 1 &&
      (!name.empty() || blocks.find(test_block) != nullptr || blocks.entries().empty());
  const Setting& block =
      by_name ? blocks[name.empty() ? test_block : name] : blocks.entries().back();
  allow_block_keys(block, dots_paradigm());
  if (const Setting* vary = block.find("vary")) {
    vary->refuse("the models take the display to be the same on every trial",
                 "Fit these trials with 'limen psychometric'");
  }
  return read_conditions(protocol, block, read_motion(protocol["dots"]).layout());
}

ParadigmKind dots_paradigm() {
  return {.name = dots::paradigm_name,
          .level_name = "deviation",
          .level_is_condition = true,
          .protocol_keys = {"dots", "marks", "timing", "may_round", "keys", "feedback"},
          .block_keys = dots::condition_keys(false),
          .practice_keys = dots::condition_keys(true),
          .read = read};
}

}  // namespace limen
