#include <fmt/format.h>

#include <algorithm>

#include "app/report/study_record.h"
#include "app/store/observer_file.h"

namespace limen {
namespace {

std::vector<std::string> row_of(const ObserverFile& file, const Run& last, const std::string& id,
                                const std::string& sessions) {
  std::map<Status, int> statuses = file.statuses();
  int others =
      -statuses[Status::answered] - statuses[Status::late] - statuses[Status::broke_fixation];
  for (const auto& [status, count] : statuses) others += count;
  const std::vector<Run> runs = file.runs();
  const std::string kept =
      file.kept_late() > 0 ? fmt::format(", and {} kept", file.kept_late()) : "";
  const bool verified = last.refresh_sd_ms.has_value();
  const bool tracked =
      std::ranges::any_of(runs, [](const Run& run) { return run.station.tracker.has_value(); });
  return {id,
          sessions,
          std::to_string(statuses[Status::answered]),
          verified ? std::to_string(statuses[Status::late]) + kept : "not verified",
          tracked ? std::to_string(statuses[Status::broke_fixation]) : "not tracked",
          std::to_string(others),
          verified ? std::to_string(file.dropped_frames()) : "not verified",
          verified ? fmt::format("{:.2f}", last.refresh.value) : "not measured"};
}

}  // namespace

void add_quality(ReportContent& content, const Paths& files) {
  ReportContent::Table table{
      "Sessions, timing and fixation",
      "Counts are over all blocks. An attempt that was set aside is in no figure, and its trial "
      "was offered again. Timing is verified only in real runs.",
      {{"observer", "sessions finished", "trials", "late", "broke fixation", "otherwise set aside",
        "dropped frames", "refresh (Hz)"}}};
  ReportContent::Table notes{
      "The experimenter's notes", "", {{"observer", "session", "time (UTC)", "note"}}};
  std::vector<std::string> unfinished;
  std::map<std::string, std::size_t> sessions_of;
  for (const std::filesystem::path& path : files) {
    const ObserverFile file(path);
    const std::string id = file.require_identity().observer;
    const Run last = file.last_run().value();
    if (!sessions_of.contains(last.protocol.text))
      sessions_of[last.protocol.text] = parse_protocol(last.protocol, last.rig).sessions.size();
    const std::size_t planned = sessions_of[last.protocol.text];
    const std::size_t finished = std::ranges::count_if(
        file.sessions(), [](const SessionLog& log) { return log.completed && !log.void_reason; });
    const std::optional<Decision> decision = file.last_decision();
    const char* ineligible = decision && !decision->level ? ", not eligible" : "";
    if (finished < planned)
      unfinished.push_back(fmt::format("{} ({} of {}{})", id, finished, planned, ineligible));

    table.rows.push_back(
        row_of(file, last, id, fmt::format("{} of {}{}", finished, planned, ineligible)));
    for (const auto& [session, at, detail, voided] : file.events("note"))
      notes.rows.push_back({id, std::to_string(session) + (voided ? " (voided)" : ""),
                            at.substr(0, 10) + ' ' + at.substr(11, 8), detail});
  }
  content.quality.push_back(table);
  if (notes.rows.size() > 1) content.quality.push_back(notes);
  if (!unfinished.empty())
    content.warnings.push_back(
        fmt::format("Not all sessions are finished: {}.", fmt::join(unfinished, "; ")));
}

}  // namespace limen
