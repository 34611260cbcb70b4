#include "app/data/category_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "analysis/statistics/mean.h"
#include "app/data/trial_reader.h"
#include "app/store/observer_file.h"
#include "paradigms/gabor/paradigm.h"

namespace limen {
namespace {

constexpr std::size_t most_conditions = 50;
constexpr int most_levels = 10;

/// By category, where the data has one.
using Orientations = std::map<std::optional<double>, Mean>;

class Builder {
 public:
  Builder(const Responses& responses, const Selection& selection, const CategoryReading& reading)
      : responses_(responses),
        reading_(reading),
        selected_(select(responses, selection)),
        data_{.notes = selected_.notes} {
    std::erase_if(selected_.groups, [](const TrialGroup& group) { return !group.usual; });
  }

  CategoryData build() {
    require_one_design();
    const auto rated = [](const TrialGroup& group) {
      return std::ranges::any_of(group.trials,
                                 [](const TrialRow* row) { return row->confidence.has_value(); });
    };
    const bool any_rated = std::ranges::any_of(selected_.groups, rated);
    data_.with_confidence = reading_.with_confidence.value_or(any_rated);
    if (data_.with_confidence && !any_rated)
      throw InputError({"--responses"}, "these trials have no confidence",
                       "Use --responses choice");
    if (!reading_.with_confidence && !responses_.columns.contains("confidence"))
      data_.notes.emplace_back("No confidence column was found (see --columns).");
    find_conditions();
    keep_wanted_observers();
    for (const TrialGroup& group : selected_.groups) add_observer(group);
    if (late_ > 0)
      data_.notes.push_back(
          fmt::format("Left out {} with a frame out of time.", counted(late_, "trial")));
    if (missing_ > 0)
      data_.notes.push_back(
          fmt::format("Left out {} with a missing value.", counted(missing_, "trial")));
    if (data_.observers.empty())
      throw InputError({responses_.source}, "no trial is left to fit",
                       "See 'limen summary' for what there is");
    return data_;
  }

 private:
  [[noreturn]] void refuse(const TrialRow& row, std::string_view role, std::string_view problem,
                           std::string_view remedy) const {
    throw InputError({responses_.source, row.line},
                     fmt::format("column {}: {}", responses_.columns.find(role)->second, problem),
                     remedy);
  }

  void require_one_design() {
    if (selected_.groups.empty())
      throw InputError({responses_.source}, fmt::format("there are no {} trials", selected_.block),
                       "Run some, or choose others with --block");
    for (const TrialGroup& group : selected_.groups) {
      if (group.contrast || selected_.block.empty() || responses_.kind.empty() || reading_.pool)
        continue;
      throw InputError({"--block"}, "a staircase varied these trials, and with them the noise",
                       "Choose other blocks, or fit them as one with --pool");
    }
    for (const auto& [column, first, second, line] : responses_.mixtures) {
      if (reading_.pool) {
        data_.notes.push_back(fmt::format("The values of column {} are pooled.", column));
        continue;
      }
      throw InputError(
          {responses_.source, line},
          fmt::format("column {}: {} here but {} above, in trials that would be fitted as alike",
                      column, second, first),
          fmt::format("Choose rows with --where {0}={1}, give each value its own noise with "
                      "--columns condition={0}, or use --pool",
                      column, first));
    }
  }

  void find_conditions() {
    std::map<Value, std::vector<const TrialRow*>, decltype(&cue_before)> found(cue_before);
    std::size_t total = 0;
    for (const TrialGroup& group : selected_.groups) {
      total += group.trials.size();
      for (const TrialRow* row : group.trials) found[row->cue].push_back(row);
    }
    has_conditions_ = found.size() > found.count(Value{});
    if (!has_conditions_) {
      data_.conditions = {Value{}};
      if (selected_.block.empty())
        data_.notes.emplace_back("All trials are taken as one condition (see --columns).");
      return;
    }
    found.erase(Value{});
    for (const std::string& name : reading_.conditions) {
      if (std::ranges::count(data_.conditions, condition_from(name)) > 0)
        throw InputError({"--conditions"}, name + " is listed twice", "List it once");
      data_.conditions.push_back(condition_from(name));
    }
    if (!data_.conditions.empty()) return;
    if (found.size() > most_conditions) {
      refuse(*found.rbegin()->second.front(), "condition",
             fmt::format("there are {} conditions", found.size()),
             fmt::format("Bin them into {} or fewer", most_conditions));
    }
    // A value is taken for a slip if it is unlike the others, or is one of a few among many.
    const Value& commonest = std::ranges::max_element(found, {}, [](const auto& entry) {
                               return entry.second.size();
                             })->first;
    for (const auto& [cue, rows] : found) {
      const bool foreign = selected_.block.empty()
                               ? number_of(cue).has_value() != number_of(commonest).has_value()
                               : std::ranges::count(gabor::cue_names, text_of(cue)) == 0;
      if (!foreign && (rows.size() > 5 || total < 30 * rows.size() * found.size()))
        data_.conditions.push_back(cue);
    }
    if (!number_of(commonest) && selected_.block.empty() && data_.conditions.size() > 1) {
      data_.notes.push_back(
          fmt::format("The conditions are in the order {} (see --conditions).", condition_names()));
    }
  }

  [[nodiscard]] std::string condition_names() const {
    std::vector<std::string> names(data_.conditions.size());
    std::ranges::transform(data_.conditions, names.begin(), text_of);
    return fmt::to_string(fmt::join(names, ", "));
  }

  void keep_wanted_observers() {
    Names known;
    for (const TrialGroup& group : selected_.groups) known.push_back(group.observer);
    require_observers(reading_.observers, known);
    std::erase_if(selected_.groups, [&](const TrialGroup& group) {
      return !reading_.observers.empty() &&
             std::ranges::count(reading_.observers, group.observer) == 0;
    });
  }

  [[nodiscard]] CategoryDesign design_for(const std::string& observer) const {
    CategoryDesign design;
    if (const auto file = responses_.files.find(observer); file != responses_.files.end()) {
      const Run run = ObserverFile(file->second).last_run().value();
      const Protocol protocol = parse_protocol(run.protocol, run.rig);
      const gabor::Design& stored = gabor::design_of(protocol);
      stored.require_nested_categories({file->second.string()});
      design = stored.for_models(
          data_.with_confidence ? static_cast<int>(stored.keys.at("confidence").size()) : 2);
    }
    design.conditions = static_cast<int>(data_.conditions.size());
    if (const std::optional<int> levels = reading_.confidence_levels) {
      if (*levels < 2 || *levels > most_levels)
        throw InputError({"--confidence-levels"}, "it is out of range",
                         fmt::format("Give from 2 to {}", most_levels));
      design.responses = 2 * *levels;
    }
    if (!data_.with_confidence) design.responses = 2;
    if (const std::vector<double>& sds = reading_.category_sds; !sds.empty()) {
      if (sds.size() != 2 || !(0.01 <= sds[0] && sds[0] < sds[1] && sds[1] <= 90)) {
        throw InputError({"--category-sds"}, "expected two SDs, the narrow one first, up to 90 deg",
                         "Write, say, 3,12");
      }
      design.category_sds = {sds[0], sds[1]};
    }
    return design;
  }

  [[nodiscard]] std::optional<std::string_view> missing_role(const TrialRow& row) const {
    if (has_conditions_ && row.cue == Value{}) return "condition";
    if (!row.orientation) return "orientation";
    if (!row.choice) return "choice";
    if (data_.with_confidence && !row.confidence) return "confidence";
    return std::nullopt;
  }

  [[nodiscard]] CategoryTrial trial_from(const TrialRow& row, const CategoryDesign& design) const {
    const auto condition = std::ranges::find(data_.conditions, row.cue);
    if (condition == data_.conditions.end()) {
      refuse(
          row, "condition",
          fmt::format("'{}' is not one of the conditions {}", text_of(row.cue), condition_names()),
          "Correct it, or list them all with --conditions");
    }
    if (std::abs(*row.orientation) > 90) {
      refuse(row, "orientation", fmt::format("{:g} is out of range", *row.orientation),
             "Give degrees from the categories' centre, from -90 to 90");
    }
    if (*row.choice != 1 && *row.choice != 2)
      refuse(row, "choice", fmt::format("{:g} is not 1 or 2", *row.choice),
             "Code the narrow category 1, and the wide one 2");
    const int levels = design.responses / 2;
    const double confidence = data_.with_confidence ? *row.confidence : 1;
    if (confidence < 1 || confidence > levels || confidence != std::floor(confidence)) {
      refuse(row, "confidence",
             fmt::format("{:g} is not a whole number from 1 to {}", confidence, levels),
             "Correct it, or give the scale with --confidence-levels");
    }
    const auto level = static_cast<int>(confidence);
    return {static_cast<int>(condition - data_.conditions.begin()), *row.orientation,
            row.choice == 1 ? levels - level : levels + level - 1};
  }

  void add_observer(const TrialGroup& group) {
    CategoryData::Observer observer{group.observer, design_for(group.observer)};
    Orientations orientations;
    for (const TrialRow* row : group.trials) {
      if (row->timing_ok == false) {
        ++late_;
      } else if (const auto role = missing_role(*row)) {
        if (!reading_.drop_missing)
          refuse(*row, *role, "the value is missing",
                 "Fill it in, or leave such trials out with --drop-missing");
        ++missing_;
      } else {
        CategoryTrial trial = trial_from(*row, observer.design);
        trial.repeats =
            !observer.trials.empty() && observer.trials.back().response == trial.response;
        observer.trials.push_back(trial);
        orientations[row->category].add(row->orientation);
      }
    }
    if (observer.trials.empty()) {
      data_.notes.push_back(
          fmt::format("Left out observer {}, who has no usable trial.", observer.id));
      return;
    }
    warn_of_gaps(observer);
    warn_of_other_categories(observer, orientations);
    data_.observers.push_back(std::move(observer));
  }

  void warn_of_gaps(const CategoryData::Observer& observer) {
    warn_if_few(observer.id, observer.trials.size(), data_.warnings);
    const int levels = observer.design.responses / 2;
    std::vector<std::string> unused;
    for (int response = 0; response < 2 * levels; ++response) {
      if (std::ranges::count(observer.trials, response, &CategoryTrial::response) > 0) continue;
      unused.push_back(fmt::format("category {}", response / levels + 1));
      if (levels > 1)
        unused.back() += fmt::format(" with confidence {}",
                                     response < levels ? levels - response : response - levels + 1);
    }
    if (!unused.empty()) {
      data_.warnings.push_back(fmt::format(
          "Observer {} never answered {}, so the posterior is wide for the boundaries there.",
          observer.id, fmt::join(unused, ", or ")));
    }
    for (int condition = 0; condition < observer.design.conditions; ++condition) {
      if (std::ranges::count(observer.trials, condition, &CategoryTrial::condition) > 0) continue;
      data_.warnings.push_back(
          fmt::format("Observer {} has no trial in condition {}, so its parameters are the "
                      "prior's, and are left out of group results.",
                      observer.id, text_of(data_.conditions[condition])));
    }
  }

  /// Catches radians, swapped codes, and another task's data. The margins are 4.5 standard errors.
  void warn_of_other_categories(const CategoryData::Observer& observer,
                                const Orientations& orientations) {
    const auto [narrow, wide] = observer.design.category_sds;
    for (const auto& [category, found] : orientations) {
      const double both = std::hypot(narrow, wide) / std::numbers::sqrt2;
      const double expected = category == 1 ? narrow : category == 2 ? wide : both;
      const double mean = found.value().value_or(0);
      const double margin = 4.5 / std::sqrt(found.count());
      if (found.count() < 20 ||
          (std::abs(mean) < margin * found.sd() &&
           std::abs(found.sd() / expected - 1) < (category ? 0.71 : 1.1) * margin))
        continue;
      data_.warnings.push_back(
          fmt::format("Observer {}'s orientations{} have mean {:.3g} and SD {:.3g} deg, where the "
                      "models assume 0 and {:.3g} (see --category-sds).",
                      observer.id, category ? fmt::format(" in category {:g}", *category) : "",
                      mean, found.sd(), expected));
    }
  }

  const Responses& responses_;
  const CategoryReading& reading_;
  Selected selected_;
  CategoryData data_;
  bool has_conditions_ = false;
  std::size_t late_ = 0, missing_ = 0;
};

}  // namespace

CategoryData category_data(const Responses& responses, const Selection& selection,
                           const CategoryReading& reading) {
  return Builder(responses, selection, reading).build();
}

}  // namespace limen
