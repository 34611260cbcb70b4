#include "app/data/responses.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "app/data/files.h"
#include "app/store/observer_file.h"
#include "paradigms/input/table.h"

namespace limen {
namespace {

using Column = std::optional<std::size_t>;

void note_assumed_gamma(Responses& responses, std::size_t trials) {
  if (trials == 0 || responses.kind != name_of(FileKind::real)) return;
  responses.notes.push_back(
      fmt::format("The gamma was assumed, not measured, in {}.", counted(trials, "trial")));
}

Responses from_observer_files(const std::vector<std::filesystem::path>& data) {
  const ObserverFiles files = find_observer_files(data);
  Responses responses{.notes = files.notes};
  std::size_t assumed = 0;
  for (const std::filesystem::path& path : files.paths) {
    const ObserverFile file(path);
    const Identity identity = file.require_identity();
    responses.kind = name_of(identity.kind);
    for (const SessionLog& log : file.sessions()) {
      if (!log.void_reason) continue;
      responses.notes.push_back(fmt::format("Left out {} of {} in a voided session {}: {}",
                                            counted(log.trials, "trial"), identity.observer,
                                            log.session, *log.void_reason));
    }

    const Rows trials = file.trials();
    for (const Row& row : trials.rows) {
      const auto cell = [&](std::string_view name) -> const Value& {
        return row.at(std::ranges::find(trials.columns, name) - trials.columns.begin());
      };
      TrialRow& trial = responses.rows.emplace_back(TrialRow{
          identity.observer, text_of(cell("block_name")), cell("cue"), int_of(cell("correct")) == 1,
          number_of(cell("confidence")), number_of(cell("rt"))});
      if (cell("staircase") == Value{}) trial.contrast = number_of(cell("contrast"));
      if (cell("timing_ok") != Value{}) trial.timing_ok = int_of(cell("timing_ok")) == 1;
      if (text_of(cell("gamma")) == "assumed") ++assumed;
    }
  }
  note_assumed_gamma(responses, assumed);
  return responses;
}

bool has(const Table::Row& row, Column column) {
  return column && !row.is_empty(*column) && !row.is_not_available(*column);
}

std::optional<double> optional_number(const Table::Row& row, Column column) {
  return has(row, column) ? std::optional(row.number(*column)) : std::nullopt;
}

Value condition(const Table::Row& row, std::size_t column) {
  const std::optional<double> number = row.as_number(column);
  if (!number) return lower_case(row.text(column));
  if (*number == std::floor(*number) && std::abs(*number) < 1e15)
    return static_cast<std::int64_t>(*number);
  return *number;
}

bool truth(const Table::Row& row, std::size_t column) {
  const double number = row.number(column);
  if (number != 0 && number != 1)
    row.refuse(column, row.text(column) + " is not 0 or 1", "Correct it");
  return number == 1;
}

Responses from_export(const Table& table) {
  const std::size_t observer = table.column("observer");
  const std::size_t block_name = table.column("block_name");
  const std::size_t correct = table.column("correct");
  const Column cue = table.find("cue");
  const Column confidence = table.find("confidence");
  const Column rt = table.find("rt");
  const Column contrast = table.find("contrast");
  const Column staircase = table.find("staircase");
  const Column timing_ok = table.find("timing_ok");
  const Column kind = table.find("kind");
  const Column gamma = table.find("gamma");
  Responses responses;
  std::size_t assumed = 0;
  table.for_each_row([&](const Table::Row& row) {
    TrialRow& trial = responses.rows.emplace_back(
        TrialRow{row.text(observer), lower_case(row.text(block_name)),
                 has(row, cue) ? condition(row, *cue) : Value{}, truth(row, correct),
                 optional_number(row, confidence), optional_number(row, rt)});
    if (contrast && !has(row, staircase)) trial.contrast = row.number(*contrast);
    if (has(row, timing_ok)) trial.timing_ok = truth(row, *timing_ok);
    if (has(row, gamma) && lower_case(row.text(*gamma)) == "assumed") ++assumed;
    if (!kind) return;
    if (responses.kind.empty()) responses.kind = lower_case(row.text(*kind));
    if (responses.kind != lower_case(row.text(*kind))) {
      row.refuse(*kind, "the rows above are " + responses.kind,
                 "Keep each kind of data in its own file");
    }
  });
  note_assumed_gamma(responses, assumed);
  return responses;
}

double category(const Table::Row& row, std::size_t column) {
  const double number = row.number(column);
  if (number != std::floor(number)) {
    row.refuse(column, row.text(column) + " is not a category", "Give categories as whole numbers");
  }
  return number;
}

/// Rahnev et al. (2020), Nature Human Behaviour 4.
Responses from_confidence_database(const Table& table) {
  const std::size_t observer = table.column("Subj_idx");
  const std::size_t stimulus = table.column("Stimulus");
  const std::size_t response = table.column("Response");
  const Column confidence = table.find("Confidence");
  const Column difficulty = table.find("Difficulty");
  Column rt;
  for (const char* name : {"RT_decision", "RT_dec", "RT_decConf"})
    rt = table.find(name) ? table.find(name) : rt;
  struct Pooled {
    const char* name;
    Column column = {};
    std::set<std::string> values = {};
  };
  std::vector<Pooled> pooled{{"Contrast"}, {"Condition"}, {"Task"}};
  for (Pooled& other : pooled) other.column = table.find(other.name);

  Responses responses;
  std::set<double> stimuli;
  std::set<double> choices;
  std::size_t unanswered = 0;
  std::size_t incomplete = 0;
  table.for_each_row([&](const Table::Row& row) {
    if (row.is_not_available(stimulus) || row.is_not_available(response)) {
      ++unanswered;
      return;
    }
    const TrialRow& trial = responses.rows.emplace_back(
        TrialRow{row.text(observer), "", difficulty ? condition(row, *difficulty) : Value{},
                 category(row, stimulus) == category(row, response),
                 optional_number(row, confidence), optional_number(row, rt)});
    stimuli.insert(row.number(stimulus));
    choices.insert(row.number(response));
    if ((confidence && !trial.confidence) || (rt && !trial.rt)) ++incomplete;
    for (Pooled& other : pooled) {
      if (has(row, other.column)) other.values.insert(row.text(*other.column));
    }
  });
  if (stimuli.size() > 1 && !std::ranges::includes(stimuli, choices) &&
      !std::ranges::includes(choices, stimuli)) {
    throw InputError({table.name()},
                     fmt::format("Stimulus is coded {} but Response {}", fmt::join(stimuli, ", "),
                                 fmt::join(choices, ", ")),
                     "Code both alike");
  }
  if (unanswered > 0) {
    responses.notes.push_back(fmt::format("Left out {} whose stimulus or response is NaN.",
                                          counted(unanswered, "trial")));
  }
  if (incomplete > 0) {
    responses.notes.push_back(
        fmt::format("Confidence or response time is missing in {}.", counted(incomplete, "trial")));
  }
  for (const Pooled& other : pooled) {
    if (other.values.size() < 2) continue;
    responses.notes.push_back(
        fmt::format("The {} values of column {} are pooled.", other.values.size(), other.name));
  }
  return responses;
}

}  // namespace

Responses read_responses(const std::vector<std::filesystem::path>& data) {
  if (data.size() != 1 || !is_table(data.front())) return from_observer_files(data);
  const Table table = Table::read(
      data.front(), {{"Subj_idx", "Stimulus", "Response"}, {"observer", "block_name", "correct"}});
  Responses responses = table.layout() == 0 ? from_confidence_database(table) : from_export(table);
  if (responses.rows.empty()) {
    throw InputError({data.front().string()}, "there is no answered trial under the header",
                     "Check that this is the right file");
  }
  return responses;
}

}  // namespace limen
