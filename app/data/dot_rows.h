#pragma once

#include "app/data/cells.h"

namespace limen {

/// Where a table of dot trials or counts has each thing, and what its rows say.
class DotRows {
 public:
  using Column = std::optional<std::size_t>;

  static ColumnNames read_names(const std::vector<std::string>& columns);
  /// Any of these will do.
  static std::vector<Columns> headers(const ColumnNames& names);
  DotRows(const Table& table, const ColumnNames& names);

  [[nodiscard]] bool lacks_a_value(const Table::Row& row) const;
  /// Those of `dots::condition_columns` that the row has.
  [[nodiscard]] Values condition(const Table::Row& row) const;
  /// The level is the deviation.
  [[nodiscard]] Count correct(const Table::Row& row) const;

  /// None where the rows do not say.
  [[nodiscard]] std::optional<bool> turns_counterclockwise(const Table::Row& row) const;

  Column observer, deviating, rt;

 private:
  [[nodiscard]] double deviation(const Table::Row& row) const;
  [[nodiscard]] bool chose_rightly(const Table::Row& row) const;

  Column set_size_, deviation_, noisy_items_, target_noisy_, distractor_deviation_;
  Column correct_, trials_, sign_, choice_;
};

}  // namespace limen
