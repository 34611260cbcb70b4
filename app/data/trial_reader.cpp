#include "app/data/trial_reader.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "paradigms/input/setting.h"

namespace limen {
namespace {

struct Role {
  std::string_view name;
  /// The Confidence Database's name for its column, then limen's, then others.
  Names usual;
};

const auto& roles() {
  static const std::array all{Role{"observer", {"Subj_idx", "observer"}},
                              Role{"condition", {"Difficulty", "cue"}},
                              Role{"orientation", {"Orientation", "orientation"}},
                              Role{"category", {"Stimulus", "category"}},
                              Role{"choice", {"Response", "choice"}},
                              Role{"confidence", {"Confidence", "confidence"}},
                              Role{"rt", {"RT_decConf", "rt", "RT_dec", "RT_decision"}}};
  return all;
}

/// As in --columns observer=none.
constexpr std::string_view no_column = "none";

std::optional<double> number_in(const Table::Row& row, std::optional<std::size_t> column) {
  return has(row, column) ? std::optional(row.number(*column)) : std::nullopt;
}

std::optional<double> category_in(const Table::Row& row, std::optional<std::size_t> column) {
  const std::optional<double> number = number_in(row, column);
  if (number && *number != std::floor(*number))
    row.refuse(*column, row.text(*column) + " is not a category",
               "Give categories as whole numbers");
  return number;
}

std::optional<bool> truth_in(const Table::Row& row, std::optional<std::size_t> column) {
  const std::optional<double> number = number_in(row, column);
  if (!number) return std::nullopt;
  if (*number != 0 && *number != 1)
    row.refuse(*column, row.text(*column) + " is not 0 or 1", "Correct it");
  return number == 1;
}

}  // namespace

struct TrialReader::Layout {
  Column observer, condition, orientation, category, choice, confidence, rt;
  /// Only in limen's export.
  Column block_name, correct, contrast, staircase, timing_ok, kind, gamma;
  std::vector<std::pair<std::size_t, std::string>> watched;
};

TrialReader::TrialReader(const Reading& reading, Responses& responses)
    : purpose_(reading.purpose), responses_(responses), where_(reading.where) {
  Names names;
  for (const Role& role : roles()) names.push_back(role.name);
  named_ = read_column_names(reading.columns, names, "orientation=tilt");
}

std::vector<Columns> TrialReader::headers() const {
  const Names needed{"observer", "choice",
                     purpose_ == Reading::Purpose::fit ? "orientation" : "category"};
  std::vector<Columns> headers{{}};
  for (const Role& role : roles()) {
    const auto named = named_.find(role.name);
    if (named != named_.end() ? named->second == no_column
                              : std::ranges::count(needed, role.name) == 0)
      continue;
    std::vector<Columns> longer;
    for (const std::string_view name : named != named_.end() ? Names{named->second} : role.usual) {
      for (const Columns& header : headers) longer.emplace_back(header).push_back(name);
    }
    headers = longer;
  }
  return headers;
}

TrialReader::Column TrialReader::find(const Table& table, std::string_view role) {
  const auto named = named_.find(role);
  if (named != named_.end() && named->second == no_column) return std::nullopt;
  for (const std::string_view name : named != named_.end()
                                         ? Names{named->second}
                                         : std::ranges::find(roles(), role, &Role::name)->usual) {
    if (const Column column = table.find(name)) {
      responses_.columns[std::string(role)] = table.header()[*column];
      return column;
    }
  }
  return std::nullopt;
}

TrialReader::Layout TrialReader::lay_out(const Table& table) {
  Layout layout{find(table, "observer"), find(table, "condition"), find(table, "orientation"),
                find(table, "category"), find(table, "choice"),    find(table, "confidence"),
                find(table, "rt"),       table.find("block_name")};
  if (layout.block_name) {
    layout.correct = table.find("correct");
    layout.contrast = table.find("contrast");
    layout.staircase = table.find("staircase");
    layout.timing_ok = table.find("timing_ok");
    layout.kind = table.find("kind");
    layout.gamma = table.find("gamma");
  } else {
    layout.kind = table.find("DataKind");
    layout.gamma = table.find("DisplayGamma");
  }
  for (const char* name : {"Task", "Contrast", "Condition"}) {
    const Column column = table.find(name);
    if (column && column != layout.contrast && column != layout.condition)
      layout.watched.emplace_back(*column, name);
  }
  return layout;
}

void TrialReader::read(Source source) {
  const Table table(std::move(source), headers(),
                    "Name them in a row near the top, or say which they are, as in --columns "
                    "observer=subject,choice=answer");
  responses_.source = table.name();
  const Layout layout = lay_out(table);
  const RowFilter filter(where_, table, layout.observer);
  table.for_each_row([&](const Table::Row& row) {
    if (filter.wants(row)) return add(row, layout);
    ++unwanted_;
  });
}

void TrialReader::add(const Table::Row& row, const Layout& layout) {
  TrialRow& trial = responses_.rows.emplace_back(TrialRow{
      row.line(), observer_in(row, layout.observer),
      layout.block_name ? lower_case(row.text(*layout.block_name)) : "",
      condition_in(row, layout.condition), category_in(row, layout.category),
      category_in(row, layout.choice), number_in(row, layout.confidence), number_in(row, layout.rt),
      purpose_ != Reading::Purpose::summary ? number_in(row, layout.orientation) : std::nullopt,
      truth_in(row, layout.correct),
      has(row, layout.staircase) ? std::nullopt : number_in(row, layout.contrast),
      truth_in(row, layout.timing_ok)});
  if (trial.rt < 0 && trial.rt) {
    trial.rt.reset();
    ++negative_times_;
  }
  if (trial.category && trial.choice) {
    categories_.insert(*trial.category);
    choices_.insert(*trial.choice);
    if (!layout.correct) trial.correct = trial.category == trial.choice;
  }
  watch(row, layout, trial);
  provenance_.add(row, layout.kind, layout.gamma);
}

void TrialReader::watch(const Table::Row& row, const Layout& layout, const TrialRow& trial) {
  for (const auto& [column, name] : layout.watched) {
    if (!has(row, column) || std::ranges::count(responses_.mixtures, name, &Mixture::column) > 0)
      continue;
    // Contrast may differ between observers, or be what sets the conditions apart. The task may
    // not.
    const bool throughout = name == "Task";
    const Value value = condition_in(row, column);
    const Value& first =
        seen_
            .try_emplace(
                {column, throughout ? "" : trial.observer, throughout ? Value{} : trial.cue}, value)
            .first->second;
    if (first != value)
      responses_.mixtures.push_back({name, text_of(first), text_of(value), row.line()});
  }
}

void TrialReader::finish() {
  if (categories_.size() > 1 && !std::ranges::includes(categories_, choices_) &&
      !std::ranges::includes(choices_, categories_)) {
    throw InputError({responses_.source},
                     fmt::format("{} is coded {} but {} {}", responses_.columns["category"],
                                 fmt::join(categories_, ", "), responses_.columns["choice"],
                                 fmt::join(choices_, ", ")),
                     "Code both alike");
  }
  if (categories_.size() > 1 && !std::ranges::includes(categories_, choices_)) {
    responses_.notes.push_back(
        fmt::format("Responses other than {} count as errors. If they are missing, write NaN.",
                    fmt::join(categories_, ", ")));
  }
  if (negative_times_ > 0)
    responses_.notes.push_back(
        fmt::format("Took {} as missing.", counted(negative_times_, "negative response time")));
  if (unwanted_ > 0 && responses_.rows.empty())
    throw InputError({"--where"}, "no row has these values", "Check them against the data");
  if (unwanted_ > 0)
    responses_.notes.push_back(fmt::format("Left out {} by --where.", counted(unwanted_, "trial")));
  if (responses_.kind.empty()) responses_.kind = provenance_.kind;
  provenance_.add_notes(responses_.notes);
}

}  // namespace limen
