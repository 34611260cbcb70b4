#pragma once

#include <set>

#include "app/data/cells.h"
#include "app/data/responses.h"

namespace limen {

/// Reads tables of trials: limen's export, the Confidence Database's format (Rahnev et al. 2020),
/// or any other whose columns the user names.
class TrialReader {
 public:
  /// Adds to `responses`.
  TrialReader(const Reading& reading, Responses& responses);

  void read(Source source);
  /// Makes the checks and notes that need all the rows.
  void finish();

 private:
  using Column = std::optional<std::size_t>;
  struct Layout;

  [[nodiscard]] std::vector<Columns> headers() const;
  [[nodiscard]] Column find(const Table& table, std::string_view role);
  [[nodiscard]] Layout lay_out(const Table& table);
  void add(const Table::Row& row, const Layout& layout);
  void watch(const Table::Row& row, const Layout& layout, const TrialRow& trial);

  Reading::Purpose purpose_;
  Responses& responses_;
  std::vector<std::string> where_;
  ColumnNames named_;
  /// The first value of each watched column, by observer and condition.
  std::map<std::tuple<std::size_t, std::string, Value>, Value> seen_;
  std::set<double> categories_, choices_;
  Provenance provenance_;
  std::size_t unwanted_ = 0, negative_times_ = 0;
};

}  // namespace limen
