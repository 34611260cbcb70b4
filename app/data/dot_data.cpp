#include "app/data/dot_data.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/data/csv.h"
#include "app/data/dot_rows.h"
#include "app/data/files.h"
#include "app/data/selection.h"
#include "paradigms/dots/paradigm.h"

namespace limen {
namespace {

using Column = std::optional<std::size_t>;

/// In all, since a fit scores each one.
constexpr double most_trials = 20e6;

void add_to(Count& sum, const Count& count) {
  sum = {count.level, sum.yes + count.yes, sum.trials + count.trials};
}

class DotReader {
 public:
  explicit DotReader(const DotReading& reading)
      : reading_(reading), names_(DotRows::read_names(reading.columns)) {}

  void read(Source source, std::optional<Source> protocol, std::string study, bool among_others) {
    const Table table(std::move(source), DotRows::headers(names_),
                      "Name them set_size and deviation, with correct, or yes and trials, or sign "
                      "and choice; or say which they are, as in --columns set_size=N");
    data_.origins.push_back({table.name(), std::move(protocol), std::move(study)});
    const DotRows rows(table, names_);
    note_assumptions(table, rows, among_others);
    own_ = {table.find("block_name"),     table.find("block"), table.find("trial"),
            table.find("timing_ok"),      table.find("kind"),  table.find("gamma"),
            table.find("staircase_value")};
    for (const char* name : {"speed", "task", "contrast", "experiment", "protocol"}) {
      if (const Column column = table.find(name)) own_.watched.emplace_back(*column, name);
    }
    const RowFilter filter(reading_.where, table, rows.observer);
    table.for_each_row([&](const Table::Row& row) {
      if (!filter.wants(row)) {
        ++skipped_["by --where"];
      } else if (!own_.block_name &&
                 condition_in(row, own_.block) == Value{std::string(practice_block)}) {
        ++skipped_["of practice"];
      } else if (reading_.drop_missing && rows.lacks_a_value(row)) {
        ++skipped_["with a missing value"];
      } else {
        add(row, rows);
      }
    });
  }

  DotData finish(std::vector<std::string> notes) {
    data_.notes.insert(data_.notes.begin(), notes.begin(), notes.end());
    for (const auto& [reason, rows] : skipped_)
      data_.notes.push_back(fmt::format("Left out {} {}.", counted(rows, "row"), reason));
    if (groups_.empty() && skipped_.contains("by --where"))
      throw InputError({"--where"}, "no row has these values", "Check them against the data");
    keep_chosen_blocks();
    std::map<std::string, Count> totals;
    for (const DotData::Group& group : data_.groups) {
      if (!totals.contains(group.observer)) data_.observers.push_back(group.observer);
      add_to(totals[group.observer], group.correct);
    }
    for (const auto& [observer, total] : totals) note_if_below_chance(observer, total, data_.notes);
    if (std::ranges::any_of(data_.groups, [](const DotData::Group& group) {
          return group.total_rt > 100.0 * group.timed;
        }))
      data_.notes.emplace_back("Response times are taken as seconds, but look like milliseconds.");
    for (const std::string& column : pooled_)
      data_.notes.push_back(
          fmt::format("The values of column {} are pooled (see --where).", column));
    if (data_.display_varies)
      data_.notes.emplace_back(
          "A staircase varied the display, and its levels are pooled (see 'limen psychometric').");
    data_.kind = provenance_.kind;
    provenance_.add_notes(data_.notes);
    return std::move(data_);
  }

 private:
  /// What the table being read has beyond the trials themselves, as limen's export does.
  struct Extras {
    Column block_name, block, trial, timing_ok, kind, gamma, staircase_value;
    /// They should not vary within one observer's rows.
    std::vector<std::pair<std::size_t, std::string>> watched;
    std::map<std::pair<std::string, std::size_t>, Value> firsts;
    std::map<std::tuple<std::string, std::string, Values, std::optional<bool>>, std::size_t> places;
  };

  void note_assumptions(const Table& table, const DotRows& rows, bool among_others) {
    if (!rows.observer && !names_.contains("observer")) {
      if (among_others) {
        throw InputError({table.name()},
                         "it has no column observer, so the files would be taken as one person's",
                         "If they are, add --columns observer=none. If not, fit each by itself");
      }
      data_.notes.push_back(
          fmt::format("All of {} is taken as one observer's (see --columns).", table.name()));
    }
    if (!rows.deviating)
      data_.notes.push_back(
          fmt::format("{} has no column deviating, so one dot is taken to turn.", table.name()));
  }

  void keep_chosen_blocks() {
    std::map<std::string, std::map<std::string, Count>> studies;
    for (const auto& [block, group] : groups_)
      add_to(studies[data_.origins[group.origin].study][block], group.correct);
    std::map<std::string, std::string> chosen;
    for (DotData::Origin& origin : data_.origins) {
      if (!chosen.contains(origin.study))
        chosen[origin.study] = choose_block(studies[origin.study], reading_.block, data_.notes);
      origin.block = chosen[origin.study];
    }
    data_.block = data_.origins.front().block;
    data_.display_varies = varied_blocks_.contains(data_.block);
    for (auto& [block, group] : groups_) {
      if (block == data_.origins[group.origin].block) data_.groups.push_back(std::move(group));
    }
  }

  void require_alike(const Table::Row& row, const std::string& observer) {
    for (const auto& [column, name] : own_.watched) {
      const Value value = condition_in(row, column);
      const Value& first = own_.firsts.try_emplace({observer, column}, value).first->second;
      if (first == value) continue;
      if (!reading_.pool) {
        row.refuse(
            column,
            fmt::format("{} here but {} above, in trials that one protocol describes",
                        text_of(value), text_of(first)),
            fmt::format("Choose rows with --where {}={}, or use --pool", name, text_of(first)));
      }
      pooled_.insert(name);
    }
    const std::optional<Source>& protocol = data_.origins.back().protocol;
    if (own_.block_name && own_.trial &&
        !seen_[{protocol ? protocol->name : "", observer}].insert(row.number(*own_.trial)).second)
      row.refuse(*own_.trial, "this trial of " + observer + " has been read already",
                 "Give each trial once");
  }

  void add(const Table::Row& row, const DotRows& rows) {
    DotData::Group own{data_.origins.size() - 1, row.line(), observer_in(row, rows.observer),
                       rows.condition(row)};
    if (has(row, own_.timing_ok)) own.timing_ok = response_in(row, *own_.timing_ok);
    const Count count = rows.correct(row);
    if (count.trials == 0) return;
    if ((trials_ += count.trials) > most_trials)
      throw InputError({data_.origins.back().name, row.line()},
                       "there are over 20 million trials by here", "Split the data by observer");
    require_alike(row, own.observer);
    const std::string block = own_.block_name ? lower_case(row.text(*own_.block_name)) : "";
    if (has(row, own_.staircase_value) && row.number(*own_.staircase_value) != count.level)
      varied_blocks_.insert(block);
    const auto [place, fresh] = own_.places.try_emplace(
        {block, own.observer, own.condition, own.timing_ok}, groups_.size());
    if (fresh) groups_.emplace_back(block, std::move(own));
    DotData::Group& group = groups_[place->second].second;
    add_to(group.correct, count);
    if (const std::optional<bool> turns = rows.turns_counterclockwise(row)) {
      if (!group.counterclockwise) group.counterclockwise.emplace();
      if (*turns) add_to(*group.counterclockwise, count);
    }
    if (has(row, rows.rt) && row.number(*rows.rt) >= 0) {
      group.total_rt += count.trials * row.number(*rows.rt);
      group.timed += count.trials;
    }
    provenance_.add(row, own_.kind, own_.gamma);
  }

  const DotReading& reading_;
  ColumnNames names_;
  DotData data_;
  Extras own_;
  /// Each with the name of its block.
  std::vector<std::pair<std::string, DotData::Group>> groups_;
  /// Trial numbers, by protocol and observer.
  std::map<std::pair<std::string, std::string>, std::set<double>> seen_;
  std::map<std::string, std::size_t> skipped_;
  std::set<std::string> pooled_, varied_blocks_;
  Provenance provenance_;
  double trials_ = 0;
};

}  // namespace

bool holds_dot_trials(const std::filesystem::path& path, const std::vector<std::string>& columns) {
  if (!exists(path) || !is_table(path)) return paradigm_in(path) == dots::paradigm_name;
  if (std::ranges::any_of(columns, [](const std::string& text) {
        return lower_case(text).starts_with("set_size") || lower_case(text).starts_with("deviat");
      }))
    return true;
  return has_header(path, {{"deviating"},
                           {"deviation", "set_size"},
                           {"deviation", "correct"},
                           {"deviation", "trials"}});
}

DotData read_dot_data(const std::vector<std::filesystem::path>& data, const DotReading& reading) {
  DotReader reader(reading);
  if (!std::ranges::all_of(data, is_table)) {
    const ObserverFiles files =
        find_observer_files(data, reading.joint ? Mixing::one_paradigm : Mixing::one_protocol);
    if (!reading.protocols.empty())
      throw InputError({"--protocol"}, "observers' files hold their own", "Leave the option out");
    for (const std::filesystem::path& path : files.paths) {
      const ObserverFile file(path);
      reader.read(trials_as_csv(file), file.last_run().value().protocol,
                  file.require_identity().protocol, false);
    }
    return reader.finish(files.notes);
  }
  if (data.size() > 1 && !reading.joint)
    throw InputError({data[1].string()}, "this is a second CSV file", "Give one at a time");
  const std::size_t given = reading.protocols.size();
  if (given > 1 && given != data.size()) {
    throw InputError(
        {"--protocol"},
        fmt::format("there are {} protocols for {}", given, counted(data.size(), "file")),
        "Give one for all, or one for each in the same order");
  }
  for (std::size_t index = 0; index < data.size(); ++index) {
    for (std::size_t earlier = 0; earlier < index && exists(data[index]); ++earlier) {
      if (equivalent(data[earlier], data[index]))
        throw InputError({data[index].string()}, "it is given twice", "Give it once");
    }
    reader.read(
        read_table_source(data[index]),
        given > 0 ? std::optional(find_protocol(reading.protocols[index % given])) : std::nullopt,
        data[index].string(), data.size() > 1);
  }
  return reader.finish({});
}

}  // namespace limen
