#include "app/data/dot_data.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/data/cells.h"
#include "app/data/csv.h"
#include "app/data/files.h"
#include "app/data/selection.h"
#include "paradigms/dots/paradigm.h"

namespace limen {
namespace {

using Column = std::optional<std::size_t>;

/// In all, since a fit scores each one.
constexpr double most_trials = 20e6;

/// +1 for counterclockwise, and −1 for clockwise.
double sense_in(const Table::Row& row, std::size_t column) {
  const double sense = row.number(column);
  if (std::abs(sense) != 1)
    row.refuse(column, row.text(column) + " is not 1 or -1",
               "Code counterclockwise 1, and clockwise -1");
  return sense;
}

double turn_in(const Table::Row& row, std::size_t column) {
  const double turn = row.number(column);
  if (turn < 0 || turn > dots::greatest_deviation) {
    row.refuse(column,
               fmt::format("{} is not from 0 to {}", row.text(column), dots::greatest_deviation),
               "Give the size of the turn in degrees, without its sign");
  }
  return turn;
}

class DotReader {
 public:
  explicit DotReader(const DotReading& reading) : reading_(reading) {
    Names roles(dots::condition_columns.begin(), dots::condition_columns.end());
    roles.insert(roles.end(), {"observer", "correct", "yes", "trials", "sign", "choice", "rt"});
    names_ = read_column_names(reading.columns, roles, "set_size=N");
  }

  void read(Source source, std::optional<Source> protocol) {
    std::vector<Columns> headers{
        {name("correct")}, {name("yes"), name("trials")}, {name("sign"), name("choice")}};
    for (Columns& header : headers)
      header.insert(header.begin(), {name("set_size"), name("deviation")});
    const Table table(std::move(source), headers,
                      "Name them set_size and deviation, with correct, or yes and trials, or sign "
                      "and choice; or say which they are, as in --columns set_size=N");
    data_.origins.push_back({table.name(), std::move(protocol)});
    const Layout layout = lay_out(table);
    const RowFilter filter(reading_.where, table, layout.observer);
    places_.clear();
    table.for_each_row([&](const Table::Row& row) {
      const auto lacks = [&](Column column) { return column && !has(row, column); };
      if (!filter.wants(row)) {
        ++skipped_["by --where"];
      } else if (reading_.drop_missing &&
                 std::ranges::any_of(
                     std::array{layout.set_size, layout.deviation, layout.deviating, layout.correct,
                                layout.trials, layout.sign, layout.choice},
                     lacks)) {
        ++skipped_["with a missing value"];
      } else {
        add(row, layout);
      }
    });
  }

  DotData finish(std::vector<std::string> notes) {
    data_.notes.insert(data_.notes.begin(), notes.begin(), notes.end());
    for (const auto& [reason, rows] : skipped_)
      data_.notes.push_back(fmt::format("Left out {} {}.", counted(rows, "row"), reason));
    if (groups_.empty() && skipped_.contains("by --where"))
      throw InputError({"--where"}, "no row has these values", "Check them against the data");
    std::map<std::string, Count> blocks;
    for (const auto& [block, groups] : groups_) {
      for (const DotData::Group& group : groups) add_to(blocks[block], group.correct);
    }
    data_.block = choose_block(blocks, reading_.block, data_.notes);
    data_.groups = std::move(groups_[data_.block]);
    std::map<std::string, Count> totals;
    for (const DotData::Group& group : data_.groups) {
      if (!totals.contains(group.observer)) data_.observers.push_back(group.observer);
      add_to(totals[group.observer], group.correct);
    }
    for (const auto& [observer, total] : totals) note_if_below_chance(observer, total, data_.notes);
    data_.kind = provenance_.kind;
    provenance_.add_notes(data_.notes);
    return std::move(data_);
  }

 private:
  struct Layout {
    Column set_size, deviating, deviation, noisy_items, target_noisy, distractor_deviation;
    Column observer, correct, trials, sign, choice, rt;
    /// Only in limen's export.
    Column block_name, timing_ok, kind, gamma;
  };

  static void add_to(Count& sum, const Count& count) {
    sum = {count.level, sum.yes + count.yes, sum.trials + count.trials};
  }

  [[nodiscard]] std::string_view name(std::string_view role) const {
    const auto named = names_.find(role);
    return named != names_.end() ? named->second : role;
  }

  Layout lay_out(const Table& table) {
    for (const auto& [role, column] : names_) {
      if (column != "none") require_column("--columns", table, column);
    }
    const auto find = [&](std::string_view role) { return table.find(name(role)); };
    Layout layout{find("set_size"),
                  find("deviating"),
                  find("deviation"),
                  find("noisy_items"),
                  find("target_noisy"),
                  find("distractor_deviation"),
                  find("observer"),
                  find("correct"),
                  find("trials"),
                  {},
                  {},
                  find("rt"),
                  table.find("block_name"),
                  table.find("timing_ok"),
                  table.find("kind"),
                  table.find("gamma")};
    if (layout.trials && find("yes")) layout.correct = find("yes");
    if (!layout.correct) {
      if (layout.trials) require_column("--columns", table, "correct");
      layout.sign = find("sign");
      layout.choice = find("choice");
    }
    for (const char* usual : {"subj_idx", "subject", "participant"}) {
      if (!layout.observer && !names_.contains("observer")) layout.observer = table.find(usual);
    }
    if (!layout.observer && !names_.contains("observer"))
      data_.notes.push_back(
          fmt::format("All of {} is taken as one observer's (see --columns).", table.name()));
    if (!layout.deviating)
      data_.notes.push_back(
          fmt::format("{} has no column deviating, so one dot is taken to turn.", table.name()));
    return layout;
  }

  static Values condition_of(const Table::Row& row, const Layout& layout) {
    const auto count = [&](std::size_t column, int most) {
      const int found = whole_in(row, column, most, "Correct it");
      if (found == 0 && column != layout.noisy_items)
        row.refuse(column, "it is 0", "Give 1 or more");
      return found;
    };
    const int dots = count(layout.set_size.value(), tracking::most_dots);
    Values values{{"set_size", dots}, {"deviation", turn_in(row, layout.deviation.value())}};
    if (layout.deviating) values["deviating"] = count(*layout.deviating, dots);
    if (has(row, layout.noisy_items)) values["noisy_items"] = count(*layout.noisy_items, dots);
    if (has(row, layout.target_noisy))
      values["target_noisy"] = response_in(row, *layout.target_noisy) ? 1 : 0;
    if (has(row, layout.distractor_deviation))
      values["distractor_deviation"] = turn_in(row, *layout.distractor_deviation);
    return values;
  }

  static Count correct_in(const Table::Row& row, const Layout& layout) {
    const double deviation = row.number(layout.deviation.value());
    if (layout.trials) return count_in(row, deviation, layout.correct.value(), *layout.trials);
    const bool correct =
        layout.correct ? response_in(row, *layout.correct)
                       : sense_in(row, layout.sign.value()) == sense_in(row, layout.choice.value());
    return {deviation, correct ? 1 : 0, 1};
  }

  void add(const Table::Row& row, const Layout& layout) {
    DotData::Group own{data_.origins.size() - 1, row.line(), observer_in(row, layout.observer),
                       condition_of(row, layout)};
    if (has(row, layout.timing_ok)) own.timing_ok = response_in(row, *layout.timing_ok);
    const Count count = correct_in(row, layout);
    if (count.trials == 0) return;
    if ((trials_ += count.trials) > most_trials)
      row.refuse(layout.set_size.value(), "there are over 20 million trials by here",
                 "Split the data by observer");
    const std::string block = layout.block_name ? lower_case(row.text(*layout.block_name)) : "";
    std::vector<DotData::Group>& groups = groups_[block];
    const auto [place, fresh] =
        places_.try_emplace({block, own.observer, own.condition, own.timing_ok}, groups.size());
    if (fresh) groups.push_back(std::move(own));
    DotData::Group& group = groups[place->second];
    add_to(group.correct, count);
    if (has(row, layout.rt) && row.number(*layout.rt) >= 0) {
      group.total_rt += count.trials * row.number(*layout.rt);
      group.timed += count.trials;
    }
    provenance_.add(row, layout.kind, layout.gamma);
  }

  const DotReading& reading_;
  ColumnNames names_;
  DotData data_;
  /// By block.
  std::map<std::string, std::vector<DotData::Group>> groups_;
  /// Of the groups of the table being read.
  std::map<std::tuple<std::string, std::string, Values, std::optional<bool>>, std::size_t> places_;
  std::map<std::string, std::size_t> skipped_;
  Provenance provenance_;
  double trials_ = 0;
};

}  // namespace

bool holds_dot_trials(const std::filesystem::path& path, const std::vector<std::string>& columns) {
  if (!is_table(path)) return paradigm_in(path) == dots::paradigm_name;
  if (std::ranges::any_of(columns, [](const std::string& text) {
        return lower_case(text).starts_with("set_size") || lower_case(text).starts_with("deviat");
      }))
    return true;
  // Looking into a pipe would eat its header.
  if (!is_regular_file(path)) return false;
  Source source = read_table_source(path);
  try {
    const Table table(std::move(source), {{"deviating"},
                                          {"deviation", "set_size"},
                                          {"deviation", "correct"},
                                          {"deviation", "trials"}});
    return true;
  } catch (const InputError&) {
    return false;
  }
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
      reader.read(trials_as_csv(file), file.last_run().value().protocol);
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
        given > 0 ? std::optional(find_protocol(reading.protocols[index % given])) : std::nullopt);
  }
  return reader.finish({});
}

}  // namespace limen
