#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "app/data/csv.h"
#include "app/report/study_record.h"
#include "app/sharing/sharing.h"
#include "app/store/write_file.h"
#include "embedded/pages.h"

namespace limen {
namespace {

namespace fs = std::filesystem;

void append_tsv_line(std::string& tsv, const Row& row) {
  for (const Value& value : row) {
    std::string text = inert_text(value);
    std::ranges::replace_if(
        text, [](char letter) { return letter == '\t' || letter == '\n' || letter == '\r'; }, ' ');
    // A reader would take an opening quote to run on to the next.
    std::ranges::replace(text, '"', '\'');
    tsv.append(text.empty() ? "n/a" : text).push_back('\t');
  }
  tsv.back() = '\n';
}

std::string label_from(std::string name) {
  std::erase_if(name, [](char letter) { return !std::isalnum(letter, std::locale::classic()); });
  return name.empty() ? "limen" : name;
}

/// An earlier export may hold someone who has since withdrawn, so none of it may stay.
void make_room(const fs::path& folder, bool force) {
  require_folder("--out", folder);
  if (!exists(folder) || is_empty(folder)) return;
  const fs::path description = folder / "dataset_description.json";
  const bool ours = exists(description) &&
                    read_source(description, 1).text.find("\"limen\"") != std::string::npos;
  if (!ours || !force) {
    throw InputError(
        {folder.string()}, ours ? "it holds an earlier export" : "this folder holds other files",
        ours ? "Choose another folder, or replace it with --force" : "Choose a new or empty one");
  }
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
    const std::string name = relative(entry.path(), folder).string();
    const bool limens = name.ends_with("_beh.tsv") || name.ends_with("_sessions.tsv") ||
                        name.ends_with("_sessions.json");
    if (name.starts_with("sub-") && !entry.is_directory() && !limens)
      throw InputError({entry.path().string()},
                       "limen did not write this, and would have to remove it",
                       "Export to a new folder");
  }
  const std::vector<fs::path> entries{fs::directory_iterator(folder), {}};
  for (const fs::path& entry : entries) {
    const std::string name = entry.filename().string();
    if (name.starts_with("sub-") || (name.starts_with("task-") && name.ends_with("_beh.json")))
      remove_all(entry);
  }
}

class BidsWriter {
 public:
  BidsWriter(const Sharing& sharing, fs::path folder)
      : sharing_(sharing),
        folder_(std::move(folder)),
        first_(ObserverFile(sharing.files.front()).require_identity()),
        task_("task-" + label_from(first_.protocol)) {}

  std::size_t write() {
    std::string participants =
        sharing_.with_ids ? "participant_id\tkind\tobserver\n" : "participant_id\tkind\n";
    const std::size_t digits =
        std::max<std::size_t>(2, std::to_string(sharing_.files.size()).size());
    for (std::size_t index = 0; index < sharing_.files.size(); ++index) {
      const ObserverFile file(sharing_.files[index]);
      const std::string subject = fmt::format("sub-{:0{}}", index + 1, digits);
      if (!write_subject(file, subject)) continue;
      Row row{subject, std::string(name_of(first_.kind))};
      if (sharing_.with_ids) row.emplace_back(file.require_identity().observer);
      append_tsv_line(participants, row);
    }
    write_file(folder_ / "participants.tsv", participants);
    Json columns{{"kind", known_["kind"]}};
    if (sharing_.with_ids) columns["observer"] = {{"Description", "The lab's own ID"}};
    write_json("participants.json", columns);
    write_json(task_ + "_beh.json", sidecar_);
    // The lab may have added its authors and a licence.
    Json description =
        Json::parse(std::ifstream(folder_ / "dataset_description.json"), nullptr, false);
    if (!description.is_object()) description = {{"Name", first_.protocol}};
    description.update({{"BIDSVersion", "1.10.0"},
                        {"DatasetType", "raw"},
                        {"GeneratedBy", {{{"Name", "limen"}, {"Version", LIMEN_VERSION}}}}});
    write_json("dataset_description.json", description);
    write_file(folder_ / "README",
               fmt::format("{}\n\n{}\n\nEach file has one row for each trial that stands, in the "
                           "order run. {}_beh.json describes the columns.\n",
                           first_.protocol,
                           trimmed(methods_of(sharing_.files, std::string(test_block))), task_));
    return trials_;
  }

 private:
  void write_json(const std::string& name, const Json& json) const {
    write_file(folder_ / name, json.dump(2) + '\n');
  }

  /// A custom protocol's variable may have the name of a built-in paradigm's column.
  [[nodiscard]] Json description_of(const std::string& column, const Protocol& protocol) const {
    const std::map<std::string, std::string> units = protocol.paradigm->units();
    const auto unit = units.find(column);
    if (unit == units.end() && known_.contains(column)) return known_[column];
    Json json{{"Description",
               column == "response" ? "The observer's answer" : "A variable of the protocol"}};
    if (unit != units.end() && !unit->second.empty()) json["Units"] = unit->second;
    return json;
  }

  bool write_subject(const ObserverFile& file, const std::string& subject) {
    // The first two columns, observer and session, are in the file's name.
    const Rows trials = file.trials();
    const Run run = file.last_run().value();
    const Protocol protocol = parse_protocol(run.protocol, run.rig);
    Row header;
    for (auto column = trials.columns.begin() + 2; column != trials.columns.end(); ++column) {
      const std::string name = *column == "rt" ? "response_time" : *column;
      header.emplace_back(name);
      sidecar_[name] = description_of(name, protocol);
    }
    std::map<int, std::string> sessions;
    for (const Row& row : trials.rows) {
      std::string& tsv = sessions[int_of(row[1])];
      if (tsv.empty()) append_tsv_line(tsv, header);
      append_tsv_line(tsv, {row.begin() + 2, row.end()});
    }
    for (const auto& [session, tsv] : sessions)
      write_file(folder_ / fmt::format("{0}/ses-{1:02}/beh/{0}_ses-{1:02}_{2}_beh.tsv", subject,
                                       session, task_),
                 tsv);
    trials_ += trials.rows.size();
    if (sharing_.with_notes && !sessions.empty()) write_sessions(file, subject);
    return !sessions.empty();
  }

  void write_sessions(const ObserverFile& file, const std::string& subject) const {
    std::string tsv = "session_id\tacq_time\tnotes\n";
    for (const SessionLog& log : file.sessions()) {
      if (log.void_reason || log.trials == 0) continue;
      append_tsv_line(tsv, {fmt::format("ses-{:02}", log.session),
                            log.started.substr(0, 10) + 'T' + log.started.substr(11) + ":00",
                            notes_of(file, log.session)});
    }
    write_file(folder_ / subject / (subject + "_sessions.tsv"), tsv);
    write_json(subject + '/' + subject + "_sessions.json",
               {{"notes", {{"Description", "The experimenter's, each followed by its time"}}}});
  }

  const Sharing& sharing_;
  fs::path folder_;
  Identity first_;
  std::string task_;
  Json known_ = Json::parse(embedded::pages().at("columns.json"));
  Json sidecar_{{"TaskName", first_.protocol}};
  std::size_t trials_ = 0;
};

}  // namespace

std::string notes_of(const ObserverFile& file, int session) {
  std::vector<std::string> notes;
  for (const Event& note : file.events("note")) {
    if (note.session == session && !note.voided)
      notes.push_back(fmt::format("{} ({})", note.detail, note.at));
  }
  return fmt::to_string(fmt::join(notes, "; "));
}

std::size_t write_bids(const Sharing& sharing, const fs::path& folder, bool force) {
  if (std::ranges::all_of(sharing.files,
                          [](const fs::path& path) { return ObserverFile(path).runs().empty(); }))
    throw InputError({sharing.files.front().string()}, "there is no trial to export",
                     "Run a session first");
  make_room(folder, force);
  return BidsWriter(sharing, folder).write();
}

}  // namespace limen
