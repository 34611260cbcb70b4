#include "app/data/condition_data.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/data/cells.h"

namespace limen {
namespace {

using Cell = ConditionData::Cell;
using Column = std::optional<std::size_t>;

std::vector<std::string> chosen(const std::vector<std::string>& given,
                                const std::vector<std::string>& usual) {
  std::vector<std::string> names = given.empty() ? usual : given;
  if (names.size() == 1 && lower_case(names.front()) == "none") names.clear();
  return names;
}

class ConditionReader {
 public:
  ConditionReader(const TrialTables& tables, const ConditionReading& reading)
      : reading_(reading),
        names_(read_column_names(reading.columns, {"observer", "correct", "rt", "level"},
                                 "observer=subject")) {
    const AnalysisPlan plan = tables.plan().value_or(AnalysisPlan{});
    for (const std::string& name : chosen(reading.by, plan.by))
      data_.by.push_back({name, tables.with_unit(name, name)});
    for (const std::string& name : chosen(reading.of, plan.of))
      data_.of.push_back(
          {name, tables.with_unit("mean " + name, name), tables.with_unit("SD of " + name, name)});
    data_.notes = tables.notes;
    if (!tables.protocol && reading.by.empty())
      data_.notes.emplace_back(
          "A table does not say what its conditions are: name them with --by.");
  }

  void read(Source source) {
    Columns named;
    for (const auto* columns : {&data_.by, &data_.of}) {
      for (const ConditionData::Column& column : *columns) named.push_back(column.name);
    }
    std::vector<Columns> headers{{name("correct")}, {name("rt")}};
    if (!named.empty()) headers.insert(headers.begin(), named);
    const Table table(std::move(source), headers);
    const Layout layout = lay_out(table);
    const RowFilter filter(reading_.where, table, layout.observer);
    table.for_each_row([&](const Table::Row& row) {
      if (filter.wants(row)) return add(row, layout);
      ++unwanted_;
    });
  }

  ConditionData finish() {
    if (unwanted_ > 0 && counts_.empty())
      throw InputError({"--where"}, "no row has these values", "Check them against the data");
    if (unwanted_ > 0)
      data_.notes.push_back(fmt::format("Left out {} by --where.", counted(unwanted_, "trial")));
    data_.kind = provenance_.kind;
    provenance_.add_notes(data_.notes);
    data_.block = choose_block(counts_, reading_.block, data_.notes, scored_);
    Gathered& block = blocks_[data_.block];
    data_.timing = block.timing;
    data_.has_staircases = block.has_staircases;
    data_.observers = block.observers;
    for (auto& [levels, observers] : block.cells) {
      for (auto& [id, cell] : observers) std::ranges::sort(cell.times);
      data_.conditions.push_back({levels, std::move(observers)});
    }
    std::ranges::sort(data_.conditions, [](const auto& a, const auto& b) {
      return std::ranges::lexicographical_compare(a.levels, b.levels, level_before);
    });
    return data_;
  }

 private:
  struct Layout {
    Column observer, correct, rt;
    /// Only in limen's export.
    Column block_name, timing_ok, kind, gamma, response, chance, staircase, early;
    std::vector<std::size_t> by, of;
  };
  struct Gathered {
    std::map<std::vector<std::string>, std::map<std::string, Cell>> cells;
    std::vector<std::string> observers;
    Timing timing;
    bool has_staircases = false;
  };

  [[nodiscard]] std::string_view name(std::string_view role) const {
    const auto named = names_.find(role);
    return named != names_.end() ? named->second : role;
  }

  [[nodiscard]] Layout lay_out(const Table& table) const {
    for (const auto& [role, column] : names_) require_column("--columns", table, column);
    Layout layout{table.find(name("observer")), table.find(name("correct")), table.find(name("rt")),
                  table.find("block_name")};
    if (layout.block_name) {
      layout.timing_ok = table.find("timing_ok");
      layout.kind = table.find("kind");
      layout.gamma = table.find("gamma");
      layout.response = table.find("response");
      layout.chance = table.find("chance");
      layout.early = table.find(early_presses_column);
      layout.staircase = table.find("staircase");
    }
    for (const auto& column : data_.by)
      layout.by.push_back(require_column("--by", table, column.name));
    for (const auto& column : data_.of)
      layout.of.push_back(require_column("--of", table, column.name));
    return layout;
  }

  void add(const Table::Row& row, const Layout& layout) {
    constexpr std::size_t most_conditions = 10'000;
    const auto number = [&](Column column) {
      return has(row, column) ? std::optional(row.number(*column)) : std::nullopt;
    };
    std::string block_name = layout.block_name ? lower_case(row.text(*layout.block_name)) : "";
    // Blocks that are the conditions count as one.
    if (block_name != practice_block && !reading_.block && layout.block_name &&
        std::ranges::count(layout.by, *layout.block_name) > 0)
      block_name.clear();
    Gathered& block = blocks_[block_name];
    const std::string observer = observer_in(row, layout.observer);
    if (std::find(block.observers.rbegin(), block.observers.rend(), observer) ==
        block.observers.rend())
      block.observers.push_back(observer);
    Cell& cell = block.cells[levels_in(row, layout)][observer];
    if (block.cells.size() > most_conditions)
      throw InputError({"--by"}, fmt::format("that makes over {} conditions", most_conditions),
                       "Name columns that have few values");

    const bool scored = has(row, layout.correct);
    const bool right = scored && response_in(row, *layout.correct);
    scored_ = scored_ || scored;
    ++cell.trials;
    cell.unanswered += layout.response && row.is_empty(*layout.response) ? 1 : 0;
    cell.correct = {0, cell.correct.yes + (right ? 1 : 0), cell.correct.trials + (scored ? 1 : 0)};
    cell.early += number(layout.early) > 0 ? 1 : 0;
    cell.chance.add(number(layout.chance));
    if (const std::optional<double> rt = number(layout.rt); rt && (right || !scored))
      cell.times.push_back(*rt);
    cell.measures.resize(layout.of.size());
    for (std::size_t measure = 0; measure < layout.of.size(); ++measure)
      cell.measures[measure].add(number(layout.of[measure]));

    const std::optional<double> on_time = number(layout.timing_ok);
    block.timing.add(on_time ? std::optional(*on_time != 0) : std::nullopt, 1);
    block.has_staircases = block.has_staircases || has(row, layout.staircase);
    ++counts_[block_name].trials;
    counts_[block_name].yes += right ? 1 : 0;
    provenance_.add(row, layout.kind, layout.gamma);
  }

  /// Only limen's own export can be trusted to spell a level one way.
  static std::vector<std::string> levels_in(const Table::Row& row, const Layout& layout) {
    std::vector<std::string> levels;
    for (const std::size_t column : layout.by) {
      const bool as_written =
          layout.block_name && (row.is_empty(column) || !row.as_number(column) ||
                                row.text(column).find(',') == std::string::npos);
      levels.push_back(row.is_empty(column) ? "none"
                       : as_written         ? row.text(column)
                                            : text_of(condition_in(row, column)));
    }
    return levels;
  }

  const ConditionReading& reading_;
  ColumnNames names_;
  ConditionData data_;
  std::map<std::string, Gathered> blocks_;
  std::map<std::string, Count> counts_;
  Provenance provenance_;
  std::size_t unwanted_ = 0;
  bool scored_ = false;
};

}  // namespace

int ConditionData::Condition::trials() const {
  int total = 0;
  for (const auto& [id, cell] : observers) total += cell.trials;
  return total;
}

ConditionData read_condition_data(const TrialTables& data, const ConditionReading& reading) {
  ConditionReader reader(data, reading);
  for (const Source& table : data.tables) reader.read(table);
  return reader.finish();
}

}  // namespace limen
