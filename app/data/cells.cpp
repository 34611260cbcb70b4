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
