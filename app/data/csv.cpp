#include "app/data/csv.h"

#include <boost/algorithm/string/replace.hpp>

namespace limen {

std::string inert_text(const Value& value) {
  const std::string text = text_of(value);
  return std::holds_alternative<std::string>(value) && text.find_first_of("=+-@\t\r") == 0
             ? "'" + text
             : text;
}

namespace {

std::string csv_cell(const Value& value) {
  std::string text = inert_text(value);
  if (text.find_first_of(",\"\r\n") == std::string::npos) return text;
  return '"' + boost::algorithm::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

void append_csv_line(std::string& csv, const Row& row) {
  for (const Value& value : row) csv.append(csv_cell(value)).push_back(',');
  csv.back() = '\n';
}

Source trials_as_csv(const ObserverFile& file) {
  const Rows trials = file.trials();
  Source csv{file.path().string()};
  append_csv_line(csv.text, {trials.columns.begin(), trials.columns.end()});
  for (const Row& row : trials.rows) append_csv_line(csv.text, row);
  return csv;
}

}  // namespace limen
