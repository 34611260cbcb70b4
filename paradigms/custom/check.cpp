#include <fmt/core.h>

#include "paradigms/custom/clipping.h"
#include "paradigms/custom/script.h"

namespace limen::custom {
namespace {

using expression::exactly;

/// Of one item, in one epoch: its copies, times the frames or positions that it changes over.
constexpr double most_changes = 200'000;

using Check = std::function<void(Evaluation&)>;

class Checker {
 public:
  explicit Checker(const Script& script) : script_(script), epochs_(script.epochs) {}

  std::vector<EpochLength> run() {
    std::vector<EpochLength> timeline;
    for (const Scope::Variable* variable : script_.scope.variables())
      for_all([&](Evaluation& evaluation) { evaluation(variable->value); });
    for_all([&](Evaluation& evaluation) { script_.response.check(evaluation); });
    for (std::size_t epoch = 0; epoch < epochs_.all().size(); ++epoch) {
      if (const EpochLength length = length_of(epoch);
          length.longest.value_or(length.frames.value_or(Frames{1})) > Frames{0})
        timeline.push_back(length);
    }
    for (std::size_t epoch = 0; epoch < epochs_.all().size(); ++epoch) {
      for (const EpochPlan::Shown& shown : epochs_.all()[epoch].shown)
        for_all([&](Evaluation& evaluation) { check_item(shown, epoch, evaluation); });
      for_all([&](Evaluation& evaluation) { check_light(epoch, evaluation); });
      for_all([&](Evaluation& evaluation) { check_sound(epoch, evaluation); });
    }
    if (!epochs_.between().empty())
      for_all([&](Evaluation& evaluation) { check_between(evaluation); });
    return timeline;
  }

 private:
  /// Under each of the block's staircases, if it has any.
  void for_all(const Check& check) {
    const expression::Graph& graph = script_.scope.graph();
    if (script_.drives.empty()) prove(graph, check);
    for (const auto& entry : script_.drives) {
      drive_ = &entry.second;
      const std::size_t driven = script_.scope.variable(drive_->variable).value.node;
      prove(graph, [&](Evaluation& evaluation) {
        evaluation.overrule(driven, drive_->reach.node);
        check(evaluation);
      });
    }
  }

  [[nodiscard]] bool is_driven(const Formula& formula) const {
    return drive_ != nullptr &&
           script_.scope.graph().depends(formula.node,
                                         script_.scope.variable(drive_->variable).value.node);
  }

  EpochLength length_of(std::size_t epoch) {
    const EpochPlan& plan = epochs_.all()[epoch];
    std::optional<Range> lengths;
    std::optional<Range> seconds;
    for_all([&](Evaluation& evaluation) {
      epochs_.check_length(
          epoch, evaluation,
          epochs_.may_round(epoch) && !(plan.duration && is_driven(*plan.duration)));
      const Range frames = epochs_.frames(epoch, evaluation);
      lengths = hull(lengths.value_or(frames), frames);
      if (plan.duration && plan.duration->uses == 0) seconds = evaluation(*plan.duration);
    });
    const Frames shortest{static_cast<int>(lengths.value().low)};
    const Frames longest{static_cast<int>(lengths.value().high)};
    if (!plan.duration)
      return {plan.name(), std::nullopt, std::nullopt,
              script_.response.limit() ? std::optional(longest) : std::nullopt};
    const Hertz nominal = script_.scope.graph().nominal;
    const bool rounded = seconds && !counts_as_whole(seconds->low * nominal.value, nominal);
    return {plan.name(), shortest, rounded ? std::optional(Seconds{seconds->low}) : std::nullopt,
            longest > shortest ? std::optional(longest) : std::nullopt};
  }

  [[nodiscard]] bool may_show(const EpochPlan::Shown& shown, std::size_t epoch,
                              Evaluation& evaluation) const {
    return epochs_.frames(epoch, evaluation).possibly() && shown.is_shown(evaluation).possibly();
  }

  /// One for each copy.
  std::vector<Footprint> footprints(const ItemPlan& item, std::size_t epoch,
                                    Evaluation& evaluation) const {
    const Scope::Inputs& inputs = script_.scope.inputs();
    if ((item.uses() & expression::uses_time) != 0) {
      const Range share = evaluation.choice(script_.moment) /
                          exactly(evaluation.graph().choices[script_.moment].count);
      const Range frame = floored(share * epochs_.frames(epoch, evaluation)) +
                          epochs_.span(item, epoch, evaluation).before;
      const Range elapsed = frame / exactly(evaluation.graph().nominal.value);
      evaluation.set(inputs.elapsed, elapsed);
      evaluation.set(inputs.time, elapsed / Range{1 - refresh_tolerance, 1 + refresh_tolerance});
    }
    std::vector<Footprint> all;
    const Range copies = item.copies(evaluation);
    for (int copy = 0; copy < copies.high; ++copy) {
      if (copy > 0 && (item.uses() & expression::uses_copy) == 0) {
        all.push_back(all.back());
        continue;
      }
      evaluation.set(inputs.copy, exactly(copy));
      all.push_back(item.check(evaluation));
    }
    return all;
  }

  void check_item(const EpochPlan::Shown& shown, std::size_t epoch, Evaluation& evaluation) const {
    if (!may_show(shown, epoch, evaluation)) return;
    const ItemPlan& item = *shown.item;
    const std::vector<Footprint> copies = footprints(item, epoch, evaluation);
    if (copies.empty() || !(item.moves() || (item.uses() & expression::uses_response) != 0)) return;
    const Epochs::Span span = epochs_.span(item, epoch, evaluation);
    const double frames = epochs_.frames(epoch, evaluation).high;
    if (const auto prepared = copies.front().prepared;
        prepared &&
        static_cast<double>(copies.size()) * prepared->first *
                std::ceil((span.before.high + frames + span.after.high) / prepared->second) >
            Noise::most_prepared)
      throw Doubt(item.source(), "it is too much filtered noise to make ahead",
                  "Make it smaller or briefer, its elements larger, or its renewal slower");
    double changes = 1;
    if ((item.uses() & expression::uses_time) != 0) changes = frames;
    if (item.gives("ramp") && item.kind() != "tone")
      changes = std::max(changes, epoch == epochs_.wait() ? evaluation(*item.find("ramp")).high *
                                                                evaluation.graph().nominal.value
                                                          : frames);
    if ((item.uses() & expression::uses_response) != 0)
      changes = static_cast<double>(script_.response.count());
    if (changes * static_cast<double>(copies.size()) > most_changes)
      throw Doubt(*shown.source,
                  fmt::format("its copies take over {} forms in this epoch", most_changes),
                  "Use fewer, or a shorter epoch");
    if (item.moves() && epoch == epochs_.wait()) check_stops_at_wait(item, evaluation);
  }

  /// The time that the wait took is not part of the trial's plan.
  void check_stops_at_wait(const ItemPlan& item, Evaluation& evaluation) const {
    for (std::size_t epoch = epochs_.wait() + 1; epoch < epochs_.all().size(); ++epoch) {
      for (const EpochPlan::Shown& shown : epochs_.all()[epoch].shown) {
        if (shown.item == &item && may_show(shown, epoch, evaluation))
          throw Doubt(*shown.source, "it would jump back to its start as the wait ends",
                      "Show a still item here");
      }
      if (epochs_.frames(epoch, evaluation).surely()) return;
    }
  }

  void require_unclipped(const std::vector<Footprint>& patterns, const Setting& blamed,
                         Evaluation& evaluation) const {
    const std::optional<Luminance> sum = clipped_sum(patterns, script_.display, evaluation);
    if (!sum) return;
    const GammaCurve& gamma = script_.display.rig.gamma;
    const double ceiling = gamma.contrast_ceiling(script_.display.style.background).value;
    throw Doubt(blamed,
                fmt::format("{} {:.4g} cd/m2, and the display makes {:.4g} to {:.4g}",
                            patterns.size() > 1 ? "its patterns could sum to" : "it could reach",
                            sum->value, gamma.black().value, gamma.white().value),
                fmt::format("Keep the contrasts that overlap to {} in all, counting a plaid's "
                            "twice and noise's three times",
                            std::floor(1000 * ceiling) / 1000));
  }

  void check_light(std::size_t epoch, Evaluation& evaluation) const {
    const EpochPlan& plan = epochs_.all()[epoch];
    std::vector<Footprint> patterns;
    const Setting* last = nullptr;
    for (const EpochPlan::Shown& shown : plan.shown) {
      const ItemPlan& item = *shown.item;
      if ((item.find("contrast") == nullptr && item.kind() != "image") ||
          !may_show(shown, epoch, evaluation))
        continue;
      // Each copy makes its own draws, so narrowing one would hide how two can meet.
      for (auto [choice, end] = item.choices(); item.gives("copies") && choice < end; ++choice)
        evaluation.widen(choice);
      std::ranges::copy(footprints(item, epoch, evaluation), std::back_inserter(patterns));
      last = item.gives("contrast") ? item.find("contrast")->source : &item.source();
    }
    if (last != nullptr)
      require_unclipped(patterns, patterns.size() > 1 ? (*plan.source)["show"] : *last, evaluation);
  }

  void check_between(Evaluation& evaluation) const {
    std::vector<Footprint> all;
    for (const ItemPlan* item : epochs_.between())
      std::ranges::copy(footprints(*item, 0, evaluation), std::back_inserter(all));
    require_unclipped(all, script_.display.protocol["between"], evaluation);
  }

  /// With the tones of earlier epochs, and of the trial before, that may still sound.
  void check_sound(std::size_t epoch, Evaluation& evaluation) const {
    const std::vector<EpochPlan>& all = epochs_.all();
    const auto is_tone = [](const EpochPlan::Shown& shown) { return shown.item->kind() == "tone"; };
    if (std::ranges::none_of(all[epoch].shown, is_tone) ||
        !epochs_.frames(epoch, evaluation).possibly())
      return;
    std::array<double, 2> volume{};
    double frames_since = 0;
    for (std::size_t back = 0; back <= all.size(); ++back) {
      const std::size_t start = (epoch + all.size() - back) % all.size();
      if (back > 0 && start != epochs_.wait())
        frames_since += epochs_.frames(start, evaluation).low;
      for (const EpochPlan::Shown& shown : all[start].shown) {
        if (!is_tone(shown) || !may_show(shown, start, evaluation)) continue;
        if (!expression::clearly_less(frames_since, evaluation(*shown.item->find("duration")).high *
                                                        evaluation.graph().nominal.value))
          continue;
        const Footprint tone = shown.item->check(evaluation);
        volume = {volume[0] + tone.volume[0], volume[1] + tone.volume[1]};
      }
    }
    if (const double loudest = std::ranges::max(volume); expression::clearly_less(1, loudest)) {
      throw Doubt((*all[epoch].source)["show"],
                  fmt::format("tones could sum to a volume of {:.3g}", loudest),
                  "Keep those that overlap to 1 in all");
    }
  }

  const Script& script_;
  const Epochs& epochs_;
  const Script::Drive* drive_ = nullptr;
};

}  // namespace

std::vector<EpochLength> check_every_trial(const Script& script) { return Checker(script).run(); }

}  // namespace limen::custom
