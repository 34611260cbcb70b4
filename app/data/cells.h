#pragma once

// What all readers of trial tables do with cells and options.

#include <map>

#include "paradigms/input/table.h"
#include "paradigms/trial.h"

namespace limen {

/// Whether there is such a column, and the cell is neither empty nor NA.
bool has(const Table::Row& row, std::optional<std::size_t> column);
std::string observer_in(const Table::Row& row, std::optional<std::size_t> column);
/// A number if the text is one, and otherwise the text in lower case.
Value condition_from(std::string_view text);
Value condition_in(const Table::Row& row, std::optional<std::size_t> column);

std::pair<std::string, std::string> split_at_equals(const std::string& option,
                                                    const std::string& text,
                                                    std::string_view example);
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
