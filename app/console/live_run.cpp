#include "app/console/live_run.h"

#include <fmt/chrono.h>

#include <nlohmann/json.hpp>

#include <utility>

#include "app/console/conduct.h"
#include "app/data/files.h"
#include "app/store/writer.h"
#include "app/study/backup.h"
#include "paradigms/dots/paradigm.h"

namespace limen {

void LiveRun::add_to_log(const std::string& text) {
  log.push_back(fmt::format("{:%H:%M:%S}  {}", fmt::localtime(std::time(nullptr)), text));
}

void LiveRun::send(const char* type, const std::string& text) {
  if (type == std::string_view("note") && status) return store_note(text);
  child_.send(json_line({{"type", type}, {"text", text}}));
  if (type == std::string_view("note")) add_to_log("Note: " + text);
  if (type == std::string_view("answer"))
    add_to_log(std::exchange(question, std::nullopt).value_or("") + ' ' + text);
}

void LiveRun::store_note(const std::string& text) {
  try {
    Writer file(require_observer_file(file_));
    file.resume_last_run();
    file.add_event("note", text);
    add_to_log("Note: " + text);
  } catch (const std::exception& error) {
    add_to_log(fmt::format("The note '{}' was not stored: {}", text, error.what()));
  }
}

void LiveRun::take_event(const std::string& kind, const std::string& detail) {
  if (kind == "paused") pause = detail;
  if (kind == "resumed" || kind == "aborted") pause.reset();
  if (kind == "completed" || kind == "aborted") {
    in_session = false;
    refit_due_ = true;
  }
  // A warning has been said as well.
  if (kind != "warning") add_to_log(detail.empty() ? kind : kind + ": " + detail);
}

void LiveRun::take(const Json& message) {
  const std::string type = message.at("type");
  if (type == "frame") {
    frame = {message.at("epoch"),
             {message.at("within").get<int>()},
             control_change_from(message.at("controls")).controls};
    gaze = message.at("x").is_number() && message.at("y").is_number()
               ? std::optional(Point{{message["x"]}, {message["y"]}})
               : std::nullopt;
  } else if (type == "trial") {
    trial = trial_from(message.at("trial"));
    if (model) bitmaps_.fill(*trial, model->protocol.source);
    frame = {trial->epochs.size(), {0}, Controls::at_start(*trial)};
    ++trial_count;
  } else if (type == "attempt") {
    model.value().add(attempt_news_from(message));
    changed_ = true;
    refit_due_ = refit_due_ || model->at_a_break();
  } else if (type == "start") {
    model.emplace(message);
    file_ = message.at("file").get<std::string>();
    screening.reset();
    changed_ = in_session = true;
  } else if (type == "event") {
    take_event(message.at("kind"), message.at("detail"));
  } else if (type == "figure") {
    screening = plate_from(message.at("plate"));
  } else if (type == "ask") {
    question = message.at("text");
  } else {
    const std::string text = message.at("text");
    if (text.starts_with(backup_failed)) failure = text;
    add_to_log(text);
  }
}

void LiveRun::refit_if_due() {
  constexpr std::size_t most_trials_between = 36;
  if (!model || fits.busy() ||
      !(refit_due_ || model->answered.size() >= fitted_at_ + most_trials_between))
    return;
  refit_due_ = false;
  if (model->answered.size() == fitted_at_ && fits.content) return;
  fitted_at_ = model->answered.size();
  std::vector<std::string> arguments = model->report_arguments();
  if (arguments.empty()) return;
  if (model->protocol.kind->is_custom || model->protocol.kind->name == dots::paradigm_name)
    arguments.insert(arguments.end(), design_.begin(), design_.end());
  // With few trials a fit may never converge, and the next must still be ready within a rest.
  arguments.insert(arguments.end(), {"/dev/stdin", "--live", "--max-gradients=400000"});
  fits.start(arguments, model->csv());
}

void LiveRun::update() {
  const std::optional<int> ended = child_.status();
  unread_ += child_.take_output();
  for (std::size_t end = 0; (end = unread_.find('\n')) != std::string::npos;
       unread_.erase(0, end + 1)) {
    // A library may print to the run's standard output too.
    if (const Json message = Json::parse(unread_.substr(0, end), nullptr, false);
        message.is_object())
      take(message);
  }
  if (ended && !status) {
    status = ended;
    in_session = false;
    question.reset();
    pause.reset();
    const std::string errors = trimmed(child_.take_errors());
    if (*ended != 0)
      failure = errors.empty() ? "The run was killed. Starting it again resumes it." : errors;
  }
  if (std::exchange(changed_, false)) {
    accuracy = model->accuracy();
    staircases = model->staircases();
    warnings = conduct_warnings(model->answered);
  }
  fits.update();
  refit_if_due();
}

}  // namespace limen
