#include "app/commands/printing/dot_listing.h"

#include <fmt/core.h>

#include "analysis/tracking/summaries.h"
#include "app/commands/printing/output.h"
#include "app/store/database.h"
#include "paradigms/dots/conditions.h"

namespace limen {
namespace {

Names columns() {
  Names names{"observer"};
  names.insert(names.end(), dots::condition_columns.begin(), dots::condition_columns.end());
  return names;
}

std::string brief(const Value& value) {
  const auto* real = std::get_if<double>(&value);
  return real != nullptr ? fmt::format("{:.4g}", *real) : text_of(value);
}

}  // namespace

void Listing::add(const Values& condition, const Json& fields, Cells cells) {
  Json entry;
  for (const std::string_view column : columns()) {
    const auto value = condition.find(column);
    if (value != condition.end()) entry[std::string(column)] = json_from(value->second);
  }
  entry.update(fields);
  json_.push_back(entry);
  rows_.emplace_back(condition, std::move(cells));
}

void Listing::print() const {
  if (rows_.empty()) return;
  std::vector<Cells> lines(rows_.size() + 1);
  for (const std::string_view column : columns()) {
    if (std::ranges::none_of(rows_, [&](const auto& row) { return row.first.contains(column); }))
      continue;
    lines.front().emplace_back(column);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      const auto value = rows_[row].first.find(column);
      lines[row + 1].push_back(value != rows_[row].first.end() ? brief(value->second) : "-");
    }
  }
  lines.front().insert(lines.front().end(), measures_.begin(), measures_.end());
  for (std::size_t row = 0; row < rows_.size(); ++row)
    std::ranges::copy(rows_[row].second, std::back_inserter(lines[row + 1]));
  fmt::print("\n{}\n\n{}", caption_, table(std::string(lines.front().size(), 'r') + 'l', lines));
}

std::optional<double> number_tracked(const Values& condition, double accuracy) {
  if (!condition.contains("deviation")) return std::nullopt;
  return tracking::effective_number_tracked(accuracy, int_of(condition.at("set_size")),
                                            int_of(condition.at("deviating")));
}

}  // namespace limen
