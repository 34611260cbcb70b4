#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "app/data/csv.h"
#include "app/data/selection.h"
#include "app/report/study_record.h"
#include "app/sharing/sharing.h"
#include "paradigms/gabor/paradigm.h"

namespace limen {
namespace {

constexpr std::string_view columns_text = R"(Subj_idx     The observer's number
Stimulus     The category that the target's orientation came from, 1 or 2
Response     The category chosen
Confidence   From 1, a guess, to {}
RT_decConf   Seconds from the response cue to the one key that gave both choice and confidence
Difficulty   The cue: 1 valid, 2 neutral, 3 invalid
Orientation  The target's, in degrees counterclockwise from horizontal
Contrast     The target's, as a fraction
DisplayGamma Whether the display's gamma was measured or assumed
DataKind     Whether the data are real, pilot or simulated
)";

/// Gives the number of confidence levels, and notes what `limen fit` could not guess from the CSV.
int describe_design(const Sharing& sharing, std::vector<std::string>& notes) {
  std::set<std::string> options;
  int levels = 0;
  for (const std::filesystem::path& path : sharing.files) {
    const Run run = ObserverFile(path).last_run().value();
    const Protocol protocol = parse_protocol(run.protocol, run.rig);
    const gabor::Design& design = gabor::design_of(protocol);
    levels = static_cast<int>(design.keys.at("confidence").size() / 2);
    options.insert(fmt::format("--category-sds {},{} --confidence-levels {}",
                               design.categories[0].sd.value, design.categories[1].sd.value,
                               levels));
  }
  if (options.size() > 1)
    throw InputError({sharing.files.back().string()},
                     "the observers had different categories or scales of confidence",
                     "Export each design by itself");
  if (*options.begin() != "--category-sds 3,12 --confidence-levels 4")
    notes.push_back("To fit it, give limen " + *options.begin() + '.');
  return levels;
}

std::string observers_text(const Sharing& sharing) {
  std::string text;
  for (std::size_t index = 0; index < sharing.files.size(); ++index) {
    const ObserverFile file(sharing.files[index]);
    if (sharing.with_ids)
      text += fmt::format("Observer {} is {}.\n", index + 1, file.require_identity().observer);
    for (const SessionLog& log : sharing.with_notes ? file.sessions() : std::vector<SessionLog>{}) {
      if (!log.void_reason)
        text += trimmed(fmt::format("Observer {}, session {}: {}. {}", index + 1, log.session,
                                    log.started, notes_of(file, log.session))) +
                '\n';
    }
  }
  return text.empty() ? "" : '\n' + text;
}

}  // namespace

ConfidenceDataSet confidence_data_set(const Sharing& sharing,
                                      const std::optional<std::string>& block) {
  const Identity first = ObserverFile(sharing.files.front()).require_identity();
  const auto no_confidence = [&](std::string_view what, std::string_view remedy) {
    return InputError({sharing.files.front().string()},
                      fmt::format("there are no {} trials with confidence", what), remedy);
  };
  if (first.paradigm != gabor_paradigm().name)
    throw no_confidence(first.paradigm, "Use --format bids or csv");
  const Responses responses = read_responses(sharing.files, {Reading::Purpose::fit});
  const Selected selected = select(responses, {block});
  ConfidenceDataSet set{.csv =
                            "Subj_idx,Stimulus,Response,Confidence,RT_decConf,Difficulty,"
                            "Orientation,Contrast,DisplayGamma,DataKind\n",
                        .notes = selected.notes};
  std::set<std::string> observers;
  for (const TrialGroup& group : selected.groups) {
    if (!group.usual) continue;
    const std::filesystem::path& path = responses.files.at(group.observer);
    const Rows stored = ObserverFile(path).trials();
    const auto gamma = std::ranges::find(stored.columns, "gamma") - stored.columns.begin();
    for (const TrialRow* row : group.trials) {
      if (row->timing_ok == false || !row->confidence) continue;
      // A file's rows are read in order, under a header.
      const Row& own = stored.rows.at(row->line - 2);
      append_csv_line(
          set.csv,
          {1 + (std::ranges::find(sharing.files, path) - sharing.files.begin()), *row->category,
           *row->choice, *row->confidence, *row->rt,
           1 + (std::ranges::find(gabor::cue_names, text_of(row->cue)) - gabor::cue_names.begin()),
           *row->orientation, row->contrast ? Value{*row->contrast} : Value{std::string("NaN")},
           own[gamma], responses.kind});
      ++set.trials;
      observers.insert(group.observer);
    }
  }
  if (set.trials == 0)
    throw no_confidence(selected.block, "Choose others with --block, or use --format bids or csv");
  if (observers.size() < sharing.files.size())
    set.notes.push_back(fmt::format("Only {} of the {} observers have such trials.",
                                    observers.size(), sharing.files.size()));
  const int levels = describe_design(sharing, set.notes);
  set.readme = fmt::format(
      "Data set: {}\nContributors, citation and licence: to be filled in by the "
      "authors.\n\n{}\n\nThere is one row for each {} trial, in the order run.\n\n{}{}",
      first.protocol, trimmed(methods_of(sharing.files, selected.block)), selected.block,
      fmt::format(columns_text, levels), observers_text(sharing));
  return set;
}

}  // namespace limen
