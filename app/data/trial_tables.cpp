#include "app/data/trial_tables.h"

#include "app/data/csv.h"
#include "app/data/files.h"
#include "app/store/observer_file.h"
#include "paradigms/custom/paradigm.h"
#include "paradigms/input/table.h"

namespace limen {

std::string TrialTables::with_unit(const std::string& label, const std::string& column) const {
  const std::string unit = protocol ? protocol->paradigm->units()[lower_case(column)] : "";
  return unit.empty() ? label : label + " (" + unit + ')';
}

TrialTables read_trial_tables(const std::vector<std::filesystem::path>& data) {
  TrialTables read{data.front().string()};
  if (data.size() == 1 && is_table(data.front())) {
    read.tables.push_back(read_table_source(data.front()));
    return read;
  }
  ObserverFiles files = find_observer_files(data);
  for (const std::filesystem::path& path : files.paths)
    read.tables.push_back(trials_as_csv(ObserverFile(path)));
  const Run run = ObserverFile(files.paths.front()).last_run().value();
  read.protocol = parse_protocol(run.protocol, run.rig);
  read.files = std::move(files.paths);
  read.notes = std::move(files.notes);
  return read;
}

bool holds_custom_trials(const std::filesystem::path& path) {
  if (!exists(path) || !is_table(path)) return paradigm_in(path) == custom::paradigm_name;
  return has_header(path, {{"block_name", "response", "chance"}});
}

}  // namespace limen
