#include "app/data/counts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "analysis/statistics/mean.h"
#include "app/data/cells.h"
#include "app/data/custom_curves.h"
#include "app/store/observer_file.h"
#include "paradigms/protocol.h"

namespace limen {
namespace {

using Column = std::optional<std::size_t>;

class CountReader {
 public:
  explicit CountReader(const CountReading& reading)
      : reading_(reading),
        names_(read_column_names(reading.columns, {"level", "response", "yes", "trials"},
                                 "level=contrast")) {}

  void read(Source source) {
    std::vector<Columns> headers{{name("level"), name("yes"), name("trials")},
                                 {name("level"), name("response")},
                                 {name("level"), "correct"}};
    if (!names_.contains("level")) {
      headers.insert(headers.end(), {{"staircase_level", "correct"},
                                     {"set_size", "deviation", "correct"},
                                     {"set_size", "deviation", "yes", "trials"}});
    }
    const Table table(std::move(source), headers,
                      "Name them level, with yes and trials or with response, or say which they "
                      "are, as in --columns level=contrast");
    const Layout layout = lay_out(table);
    const RowFilter filter(reading_.where, table, layout.observer);
    table.for_each_row([&](const Table::Row& row) {
      if (const char* reason = filter.wants(row) ? reason_to_skip(row, layout) : "by --where") {
        ++skipped_[reason];
        if (filter.wants(row) && condition_in(row, layout.is_catch) == Value{1} && layout.response)
          catches_.add(response_in(row, *layout.response) ? 1 : 0);
        return;
      }
      add(row, layout, table);
    });
  }

  CountData finish(const std::string& source) {
    for (const auto& [reason, rows] : skipped_)
      data_.notes.push_back(fmt::format("Left out {} {}.", counted(rows, "row"), reason));
    if (data_.groups.empty()) {
      throw InputError(
          {source}, "there are no trials to fit",
          trimmed(fmt::format("{} Check the file, or name the level with --columns level=NAME",
                              fmt::join(data_.notes, " "))));
    }
    std::set<std::string> definitions;
    for (const auto& [group, definition] : staircases_) definitions.insert(definition);
    const auto as_first = [&](const LevelAxis& axis) {
      return axis.value_of != nullptr && axis == data_.axes.front();
    };
    data_.one_scale = definitions.size() <= 1 || std::ranges::all_of(data_.axes, as_first);
    if (!data_.one_scale && data_.groups.size() > 1)
      data_.notes.emplace_back(
          "The groups are not compared, as their levels may be on different scales.");
    if (catches_.count() > 0)
      data_.notes.push_back(fmt::format("{:.0f}% of the catch trials were answered correctly.",
                                        100 * catches_.value().value_or(0)));
    if (unanswered_ > 0)
      data_.notes.push_back(
          fmt::format("Took {} with no answer as wrong.", counted(unanswered_, "trial")));
    for (const std::string& column : pooled_) {
      data_.notes.push_back(fmt::format("The values of column {} are pooled (see --by).", column));
    }
    return data_;
  }

  [[nodiscard]] CurveEvidence evidence() const {
    CurveEvidence found{chances_};
    for (const auto& [group, definition] : staircases_) found.staircases.insert(definition);
    return found;
  }

  /// Takes what the protocol says of the staircases that were read, where they agree.
  void adopt(const Protocol& protocol) {
    std::set<std::tuple<const PsychometricFunction*, double, double>> assumed;
    for (const auto& [group, definition] : staircases_) {
      const auto known = protocol.staircases.find(definition);
      if (known == protocol.staircases.end()) continue;
      const Staircase& staircase = known->second;
      const LevelAxis axis{protocol.label_of(definition), staircase.scale->value_of};
      if (data_.axes[group] != LevelAxis{} && data_.axes[group] != axis) {
        throw InputError(
            {"--by"},
            fmt::format("the group '{}' has staircases on different scales", data_.names[group]),
            "Add staircase to --by, or choose one with --where");
      }
      data_.axes[group] = axis;
      const auto* quest = std::get_if<QuestPlan>(&staircase.plan.method);
      quest != nullptr ? assumed.emplace(quest->grid.function, quest->grid.lapse.values.front(),
                                         quest->grid.lapse.values.back())
                       : assumed.emplace();
    }
    if (assumed.size() != 1) return;
    const auto [function, low, high] = *assumed.begin();
    data_.function = function;
    if (low < high && high <= 0.5) data_.lapse_range = {low, high};
  }

 private:
  struct Layout {
    std::size_t level = 0;
    Column response, yes, trials, observer;
    /// Only in limen's export.
    Column block_name, is_catch, timing_ok, staircase;
    /// And there only from a custom protocol.
    Column chance, answer;
    std::vector<std::size_t> by, others;
  };

  [[nodiscard]] std::string_view name(std::string_view role) const {
    const auto named = names_.find(role);
    return named != names_.end() ? named->second : role;
  }

  void take_as_export(const Table& table, bool has_level, Layout& layout,
                      std::vector<std::string>& by) {
    layout.block_name = table.find("block_name");
    layout.is_catch = table.find("is_catch");
    if (!has_level) layout.staircase = table.find("staircase");
    layout.timing_ok = table.find("timing_ok");
    if (by.empty()) {
      by = {"observer"};
      if (!has_level) by.emplace_back("staircase");
    }
    if (layout.response != table.find("correct")) return;
    layout.chance = table.find("chance");
    layout.answer = table.find("response");
    // Every built-in task has two categories.
    if (!layout.chance) data_.guess = 0.5;
  }

  /// Each condition has its own curve, which rises from chance.
  void take_as_dots(const Table& table, const Layout& layout, std::vector<std::string>& by) {
    if (!names_.contains("response")) data_.guess = 0.5;
    if (layout.level == table.find("deviation"))
      data_.function = &Setting::of_option("", "log-normal").pick(psychometric_functions());
    if (!reading_.by.empty()) return;
    by.clear();
    const bool named =
        table.find("condition") && layout.block_name && layout.level != table.find("deviation");
    for (const char* column : named ? std::vector{"observer", "condition"}
                                    : std::vector{"observer", "set_size", "deviating"}) {
      if (table.find(column)) by.emplace_back(column);
    }
  }

  /// The columns that usually set groups apart, and are not to.
  static void watch_others(const Table& table, bool custom, bool dots, Layout& layout) {
    for (const char* column :
         {"observer", "subject", "participant", "subj_idx", "group", "study", "task", "staircase",
          "set_size", "deviating", "noisy_items", "distractor_deviation",
          custom ? "block_name"
          : dots ? "observer"
                 : "condition"}) {
      const Column found = table.find(column);
      if (found && std::ranges::count(layout.by, *found) == 0) layout.others.push_back(*found);
    }
  }

  Layout lay_out(const Table& table) {
    for (const auto& [role, column] : names_) require_column("--columns", table, column);
    const bool own = table.find("staircase_level").has_value();
    // A custom protocol's variables may have any names.
    const bool custom = own && table.find("chance");
    const bool dots = !custom && table.find("set_size") && table.find("deviation");
    Column level = custom && !names_.contains("level") ? std::nullopt : table.find(name("level"));
    if (!level && dots) level = table.find("deviation");
    Layout layout{level ? *level : table.column("staircase_level"), table.find(name("response")),
                  table.find(name("yes")), table.find(name("trials")), table.find("observer")};
    if (custom && !names_.contains("response")) layout.response.reset();
    if (layout.response && table.find("correct") && !names_.contains("response")) {
      throw InputError({table.name()}, "it has a column response and a column correct",
                       "Say which to fit: --columns response=correct, or response=response");
    }
    if (!layout.response) layout.response = table.find("correct");
    if (dots && layout.trials && !layout.yes) layout.yes = layout.response;
    if (layout.yes && layout.trials && !names_.contains("response")) layout.response.reset();
    std::vector<std::string> by = reading_.by;
    if (own) take_as_export(table, level.has_value(), layout, by);
    if (dots) take_as_dots(table, layout, by);
    for (const std::string& column : by) layout.by.push_back(require_column("--by", table, column));
    watch_others(table, custom, dots, layout);
    data_.by = by;
    data_.level_name = table.header()[layout.level];
    data_.response_name = table.header()[layout.response ? *layout.response : layout.yes.value()];
    return layout;
  }

  [[nodiscard]] const char* reason_to_skip(const Table::Row& row, const Layout& layout) const {
    if (reading_.drop_missing &&
        !(has(row, layout.level) && has(row, layout.response ? layout.response : layout.yes)))
      return "with a missing value";
    if (!layout.block_name) return nullptr;
    if (row.text(*layout.block_name) == practice_block) return "of practice";
    if (reading_.block && row.text(*layout.block_name) != reading_.block) return "of other blocks";
    if (row.is_empty(layout.level)) return "with no level, as no staircase ran";
    if (layout.response && row.is_empty(*layout.response)) return "with no right or wrong answer";
    if (layout.answer && row.is_empty(*layout.answer) && response_in(row, *layout.response))
      return "on which it was right not to answer";
    if (condition_in(row, layout.is_catch) == Value{1}) return "of catch trials";
    return condition_in(row, layout.timing_ok) == Value{0} ? "with a frame out of time" : nullptr;
  }

  void add(const Table::Row& row, const Layout& layout, const Table& table) {
    Count count{row.number(layout.level), 0, 1};
    if (std::abs(count.level) > 1e100)
      row.refuse(layout.level, "the level is out of range", "Rescale the levels");
    if (layout.response) {
      count.yes = response_in(row, *layout.response) ? 1 : 0;
    } else {
      count = count_in(row, count.level, layout.yes.value(), layout.trials.value());
    }
    if (count.trials == 0) return;
    if (count.level < 0 && !data_.negative) data_.negative = {table.name(), row.line()};
    std::vector<std::string> labels;
    std::vector<std::string> key;
    for (const std::size_t column : layout.by) {
      labels.push_back(row.text(column));
      key.push_back(layout.block_name ? labels.back() : lower_case(labels.back()));
    }
    const auto [group, fresh] = groups_.try_emplace(key, data_.groups.size());
    if (fresh) {
      data_.names.push_back(labels.empty() ? "all" : fmt::to_string(fmt::join(labels, " ")));
      data_.labels.push_back(labels);
      data_.groups.emplace_back();
      data_.axes.emplace_back();
    }
    if (layout.chance) chances_.insert(number_of(condition_in(row, layout.chance)));
    unanswered_ += layout.answer && row.is_empty(*layout.answer) ? 1 : 0;
    if (has(row, layout.staircase))
      staircases_.emplace(group->second, StaircaseStep{row.text(*layout.staircase)}.definition());
    Counts& counts = data_.groups[group->second];
    const std::size_t block =
        layout.response
            ? blocks_.try_emplace({group->second, count.level}, counts.size()).first->second
            : counts.size();
    if (block == counts.size()) counts.push_back({count.level});
    counts[block] = {count.level, counts[block].yes + count.yes,
                     counts[block].trials + count.trials};
    for (const std::size_t column : layout.others) {
      const Value value = condition_in(row, column);
      if (firsts_.try_emplace({group->second, column}, value).first->second != value)
        pooled_.insert(table.header()[column]);
    }
  }

  const CountReading& reading_;
  ColumnNames names_;
  CountData data_;
  std::map<std::vector<std::string>, std::size_t> groups_;
  /// By group and level.
  std::map<std::pair<std::size_t, double>, std::size_t> blocks_;
  std::map<std::string, std::size_t> skipped_;
  Mean catches_;
  std::set<std::optional<double>> chances_;
  std::size_t unanswered_ = 0;
  /// Each group's staircases, by their names in the protocol.
  std::set<std::pair<std::size_t, std::string>> staircases_;
  /// Each group's first value in the columns that usually set groups apart, and those that then
  /// varied.
  std::map<std::pair<std::size_t, std::size_t>, Value> firsts_;
  std::set<std::string> pooled_;
};

}  // namespace

CountData read_counts(const TrialTables& data, CountReading reading) {
  if (const std::optional<AnalysisPlan> plan = data.plan())
    follow_plan(*plan, *data.protocol, reading);
  CountReader reader(reading);
  for (const Source& table : data.tables) reader.read(table);
  if (data.protocol) reader.adopt(*data.protocol);
  CountData counts = reader.finish(data.name);
  if (const CurveEvidence evidence = reader.evidence(); !evidence.chances.empty())
    settle_custom_curves(counts, evidence, data.protocol);
  counts.level_name = data.with_unit(counts.level_name, counts.level_name);
  for (const std::filesystem::path& path : data.files) {
    const ObserverFile file(path);
    const std::string id = file.require_identity().observer;
    for (const auto& [staircase, parameter, mean, sd] : file.staircases()) {
      if (parameter != "location" && parameter != "threshold") continue;
      counts.notes.push_back(
          fmt::format("The staircase {} of {} ended at {} {:.4g} (SD {:.3g}), on its own scale.",
                      staircase, id, parameter, mean, sd));
    }
  }
  counts.notes.insert(counts.notes.end(), data.notes.begin(), data.notes.end());
  return counts;
}

}  // namespace limen
