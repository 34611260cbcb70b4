#pragma once

// What all readers of trial tables do with cells and options.

#include <map>

#include "analysis/psychometric/likelihood.h"
#include "paradigms/input/table.h"
#include "paradigms/trial.h"

namespace limen {

/// Whether there is such a column, and the cell is neither empty nor NA.
bool has(const Table::Row& row, std::optional<std::size_t> column);
std::string observer_in(const Table::Row& row, std::optional<std::size_t> column);
/// A number if the text is one, and otherwise the text in lower case.
Value condition_from(std::string_view text);
Value condition_in(const Table::Row& row, std::optional<std::size_t> column);
/// 1 or 0, or a word such as yes or wrong.
bool response_in(const Table::Row& row, std::size_t column);
int whole_in(const Table::Row& row, std::size_t column, double most, std::string_view remedy);
Count count_in(const Table::Row& row, double level, std::size_t yes, std::size_t trials);

/// What the rows of limen's export say of where they came from.
struct Provenance {
  /// Real, pilot or simulated. Empty where no row says.
  std::string kind;
  std::size_t assumed = 0;

  /// Refuses a second kind.
  void add(const Table::Row& row, std::optional<std::size_t> kind_column,
           std::optional<std::size_t> gamma_column);
  void add_notes(std::vector<std::string>& notes) const;
};

std::pair<std::string, std::string> split_at_equals(const std::string& option,
                                                    const std::string& text,
                                                    std::string_view example);
/// What --columns says: each is ROLE=NAME.
using ColumnNames = std::map<std::string, std::string, std::less<>>;
ColumnNames read_column_names(const std::vector<std::string>& columns,
                              const std::vector<std::string_view>& roles, std::string_view example);
std::size_t require_column(const std::string& option, const Table& table, const std::string& name);

/// --where: a row must have one of the values given for each column.
class RowFilter {
 public:
  RowFilter(const std::vector<std::string>& where, const Table& table,
            std::optional<std::size_t> observer);
  [[nodiscard]] bool wants(const Table::Row& row) const;

 private:
  std::optional<std::size_t> observer_;
  std::map<std::size_t, std::vector<std::string>> wanted_;
};

}  // namespace limen
