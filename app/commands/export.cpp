#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/output.h"
#include "app/data/csv.h"
#include "app/data/files.h"
#include "app/store/observer_file.h"
#include "app/store/write_file.h"

namespace limen {

void export_csv(const ExportOptions& options) {
  const bool to_stdout = options.out == "-";
  if (to_stdout && options.json)
    throw InputError({"--json"}, "the CSV is going to standard output", "Leave one of the two out");
  if (!to_stdout) {
    if (options.out.empty() || !is_table(options.out)) {
      throw InputError({"--out"}, fmt::format("'{}' is not the name of a CSV file", options.out),
                       "Give one such as trials.csv");
    }
    require_free(options.out, options.force);
  }
  const ObserverFiles files = find_observer_files(options.data);
  for (const std::string& note : files.notes) fmt::print(stderr, "{}\n", note);
  // Files from different versions of limen may differ in their columns.
  std::vector<std::string> columns;
  for (const std::filesystem::path& path : files.paths) {
    for (const std::string& name : ObserverFile(path).columns()) {
      if (std::ranges::count(columns, name) == 0) columns.push_back(name);
    }
  }
  std::string csv;
  append_csv_line(csv, {columns.begin(), columns.end()});
  std::size_t count = 0;
  for (const std::filesystem::path& path : files.paths) {
    const Rows trials = ObserverFile(path).trials();
    std::vector<std::ptrdiff_t> places;
    for (const std::string& name : trials.columns)
      places.push_back(std::ranges::find(columns, name) - columns.begin());
    Row line(columns.size());
    for (const Row& row : trials.rows) {
      for (std::size_t column = 0; column < row.size(); ++column)
        line[places[column]] = row[column];
      append_csv_line(csv, line);
    }
    count += trials.rows.size();
  }
  if (to_stdout) return fmt::print("{}", csv);
  write_file(options.out, csv);
  if (options.json)
    return print_json(
        {{"file", options.out}, {"observers", files.paths.size()}, {"trials", count}});
  fmt::print("Wrote {} of {} to {}.\n", counted(count, "trial"),
             counted(files.paths.size(), "observer"), options.out);
}

}  // namespace limen
