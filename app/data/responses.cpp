#include "app/data/responses.h"

#include "app/data/csv.h"
#include "app/data/files.h"
#include "app/data/trial_reader.h"
#include "app/store/observer_file.h"

namespace limen {
namespace {

void read_observer_file(const std::filesystem::path& path, TrialReader& reader,
                        Responses& responses) {
  const ObserverFile file(path);
  const Identity identity = file.require_identity();
  responses.kind = name_of(identity.kind);
  responses.files[identity.observer] = path;
  reader.read(trials_as_csv(file));
}

}  // namespace

Responses read_responses(const std::vector<std::filesystem::path>& data, const Reading& reading) {
  Responses responses;
  TrialReader reader(reading, responses);
  const bool one_table = data.size() == 1 && is_table(data.front());
  if (one_table) {
    reader.read(read_table_source(data.front()));
  } else {
    const ObserverFiles files = find_observer_files(data);
    responses.notes = files.notes;
    for (const std::filesystem::path& path : files.paths)
      read_observer_file(path, reader, responses);
  }
  reader.finish();
  if (one_table && responses.rows.empty()) {
    throw InputError({data.front().string()}, "there is no trial under the header",
                     "Check that this is the right file");
  }
  return responses;
}

}  // namespace limen
