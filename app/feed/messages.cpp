#include "app/feed/messages.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/session/responder.h"

namespace limen {
namespace {

bool answered_early(const Trial& trial, const Outcome& outcome) {
  // No choice between stimuli is made faster.
  constexpr Seconds least_time{0.15};
  // The stimulus is the last critical epoch to begin before answers count, or else that very one.
  const std::size_t opening = std::min(opening_of(trial), outcome.onsets.size() - 1);
  std::size_t stimulus = opening;
  for (std::size_t epoch = 0; epoch <= opening; ++epoch) {
    if (trial.epochs[epoch].critical) stimulus = epoch;
  }
  const Instant soonest = after(outcome.flips[outcome.onsets[stimulus]], least_time);
  return std::ranges::any_of(outcome.keys, [&](const InputEvent& key) {
    return key.kind == InputEvent::Kind::key_down && key.time < soonest &&
           answer_to_key(trial, key.key);
  });
}

std::string name_of_answer(const Trial& trial, const Response& response) {
  const Answer& answer = trial.answers[response.answer];
  if (answer.by == Answer::By::key) return name_of(answer.key);
  if (answer.by == Answer::By::silence) return "no answer";
  if (!response.click) return fmt::format("dial position {}", response.answer + 1);
  return answer.target ? fmt::format("target {}", response.answer + 1)
                       : fmt::format("click at {:.1f}, {:.1f}", response.click->x.value,
                                     response.click->y.value);
}

}  // namespace

AttemptNews AttemptNews::of(const Trial& trial, const Outcome& outcome) {
  AttemptNews news{Attempt{trial.place, outcome.status,
                           outcome.response && outcome.response->correct, trial.staircase}};
  news.dropped_frames = outcome.dropped.value;
  if (outcome.status != Status::answered) return news;
  const Response& response = outcome.response.value();
  news.key = name_of_answer(trial, response);
  news.early = answered_early(trial, outcome);
  news.row = values_of(trial, response);
  news.row.insert({{"session", trial.place.session},
                   {"block_name", trial.block_name},
                   {"correct", trial.scored ? Value{response.correct ? 1 : 0} : Value{}},
                   {"rt", response.time ? Value{response.time->count()} : Value{}}});
  if (trial.staircase)
    news.row.insert({{"staircase", trial.staircase->name},
                     {"staircase_level", trial.staircase->level},
                     {"staircase_value", trial.staircase->value},
                     {"is_catch", trial.staircase->is_catch ? 1 : 0}});
  return news;
}

Json json_from(const AttemptNews& news) {
  const auto& [place, status, correct, step, ended_run] = news.attempt;
  Json json{{"type", "attempt"},
            {"place", {place.session, place.take, place.block, place.slot, place.attempt}},
            {"status", status},
            {"correct", correct},
            {"ended_run", ended_run},
            {"row", json_from(news.row)},
            {"dropped", news.dropped_frames},
            {"key", news.key},
            {"early", news.early}};
  if (step) json["step"] = Json::array({step->name, step->level, step->value, step->is_catch});
  return json;
}

AttemptNews attempt_news_from(const Json& json) {
  const Json& place = json.at("place");
  AttemptNews news{Attempt{{place.at(0), place.at(1), place.at(2), place.at(3), place.at(4)},
                           json.at("status"),
                           json.at("correct"),
                           std::nullopt,
                           json.at("ended_run")},
                   values_from(json.at("row")), json.at("dropped"), json.at("key"),
                   json.at("early")};
  if (json.contains("step")) {
    const Json& step = json["step"];
    news.attempt.staircase = {step.at(0), step.at(1), step.at(2), step.at(3)};
  }
  return news;
}

std::string json_line(const Json& message) {
  return message.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

std::optional<double> chance_in(const Values& row) {
  // The built-in paradigms have two categories, and no such column.
  const auto chance = row.find("chance");
  return chance != row.end() ? number_of(chance->second) : 0.5;
}

}  // namespace limen
