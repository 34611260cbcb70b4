#include "app/data/cells.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "paradigms/input/setting.h"

namespace limen {
namespace {

Value whole_if_so(double number) {
  return number == std::floor(number) && std::abs(number) < 1e15
             ? Value{static_cast<std::int64_t>(number)}
             : number;
}

}  // namespace

std::pair<std::string, std::string> split_at_equals(const std::string& option,
                                                    const std::string& text,
                                                    std::string_view example) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos)
    throw InputError({option}, fmt::format("'{}' has no =", text),
                     fmt::format("Write, say, {} {}", option, example));
  return {trimmed(text.substr(0, sign)), trimmed(text.substr(sign + 1))};
}

ColumnNames read_column_names(const std::vector<std::string>& columns, const Names& roles,
                              std::string_view example) {
  ColumnNames names;
  for (const std::string& text : columns) {
    const auto [role, name] = split_at_equals("--columns", text, example);
    names[std::string(roles[Setting::of_option("--columns", role).one_of(roles)])] = name;
  }
  return names;
}

bool has(const Table::Row& row, std::optional<std::size_t> column) {
  return column && !row.is_empty(*column) && !row.is_not_available(*column);
}

// Programs that hold numbers as floats write observer 1 as 1.0.
std::string observer_in(const Table::Row& row, std::optional<std::size_t> column) {
  const std::string id = column ? row.text(*column) : "1";
  return id.ends_with(".0") && number_from(id) ? id.substr(0, id.size() - 2) : id;
}

Value condition_in(const Table::Row& row, std::optional<std::size_t> column) {
  if (!has(row, column)) return {};
  const std::optional<double> number = row.as_number(*column);
  return number ? whole_if_so(*number) : lower_case(row.text(*column));
}

Value condition_from(std::string_view text) {
  const std::optional<double> number = number_from(trimmed(text));
  return number ? whole_if_so(*number) : lower_case(trimmed(text));
}

bool response_in(const Table::Row& row, std::size_t column) {
  if (!has(row, column))
    row.refuse(column, "the value is missing",
               "Fill it in, or leave such rows out with --drop-missing");
  const std::string word = lower_case(row.text(column));
  if (row.as_number(column) == 1 || word == "true" || word == "yes" || word == "correct")
    return true;
  if (row.as_number(column) == 0 || word == "false" || word == "no" || word == "wrong" ||
      word == "incorrect")
    return false;
  row.refuse(column, fmt::format("'{}' is not 0 or 1", row.text(column)),
             "Code yes or correct as 1, and the other response as 0");
}

int whole_in(const Table::Row& row, std::size_t column, double most, std::string_view remedy) {
  const double number = row.number(column);
  if (number < 0 || number > most || number != std::floor(number))
    row.refuse(column, fmt::format("{} is not a whole number from 0 to {}", row.text(column), most),
               remedy);
  return static_cast<int>(number);
}

Count count_in(const Table::Row& row, double level, std::size_t yes, std::size_t trials) {
  const int total = whole_in(row, trials, 1e6, "Give the number of trials at this level");
  return {level,
          whole_in(row, yes, total, "Give the number of yes or correct responses, not their share"),
          total};
}

void Provenance::add(const Table::Row& row, std::optional<std::size_t> kind_column,
                     std::optional<std::size_t> gamma_column) {
  if (condition_in(row, gamma_column) == Value{"assumed"}) ++assumed;
  if (!kind_column) return;
  const std::string own = lower_case(row.text(*kind_column));
  if (kind.empty()) kind = own;
  if (kind != own)
    row.refuse(*kind_column, "the rows above are " + kind,
               "Keep each kind of data in its own file");
}

void Provenance::add_notes(std::vector<std::string>& notes) const {
  if (assumed > 0 && kind == "real")
    notes.push_back(
        fmt::format("The gamma was assumed, not measured, in {}.", counted(assumed, "trial")));
}

RowFilter::RowFilter(const std::vector<std::string>& where, const Table& table,
                     std::optional<std::size_t> observer)
    : observer_(observer) {
  for (const std::string& text : where) {
    const auto [name, value] = split_at_equals("--where", text, "Task=B");
    wanted_[require_column("--where", table, name)].push_back(value);
  }
}

bool RowFilter::wants(const Table::Row& row) const {
  return std::ranges::all_of(wanted_, [&](const auto& entry) {
    // 007 and 7 are different observers, but 0.50 and 0.5 are one contrast.
    return std::ranges::any_of(entry.second, [&](const std::string& value) {
      return entry.first == observer_ ? observer_in(row, observer_) == value
                                      : condition_in(row, entry.first) == condition_from(value);
    });
  });
}

std::size_t require_column(const std::string& option, const Table& table, const std::string& name) {
  if (const std::optional<std::size_t> column = table.find(name)) return *column;
  throw InputError({option}, fmt::format("{} has no column {}", table.name(), name),
                   suggestion(name, Names(table.header().begin(), table.header().end())));
}

}  // namespace limen
