#include "app/feed/messages.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace limen {
namespace {

bool answered_early(const Trial& trial, const Outcome& outcome) {
  // No choice between stimuli is made faster.
  constexpr Seconds least_time{0.15};
  std::optional<Instant> onset;
  for (std::size_t epoch = 0; epoch < outcome.onsets.size(); ++epoch) {
    if (trial.epochs[epoch].critical) onset = outcome.flips[outcome.onsets[epoch]];
  }
  return onset && std::ranges::any_of(outcome.keys, [&](const InputEvent& key) {
           return key.kind == InputEvent::Kind::key_down && key.time < after(*onset, least_time) &&
                  std::ranges::count(trial.answers, key.key, &Answer::key) > 0;
         });
}

}  // namespace

AttemptNews AttemptNews::of(const Trial& trial, const Outcome& outcome) {
  AttemptNews news{{trial.place, outcome.status, outcome.response && outcome.response->correct,
                    trial.staircase}};
  news.dropped_frames = outcome.dropped.value;
  if (outcome.status != Status::answered) return news;
  const Answer& answer = trial.answers[outcome.response->answer];
  news.key = name_of(answer.key);
  news.early = answered_early(trial, outcome);
  news.row = trial.values;
  news.row.merge(Values(answer.values));
  news.row.insert({{"session", trial.place.session},
                   {"block_name", trial.block_name},
                   {"correct", answer.correct ? 1 : 0},
                   {"rt", outcome.response->time.count()}});
  if (trial.staircase)
    news.row.insert(
        {{"staircase", trial.staircase->name}, {"staircase_value", trial.staircase->value}});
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
  AttemptNews news{{{place.at(0), place.at(1), place.at(2), place.at(3), place.at(4)},
                    json.at("status"),
                    json.at("correct"),
                    std::nullopt,
                    json.at("ended_run")},
                   values_from(json.at("row")),
                   json.at("dropped"),
                   json.at("key"),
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

}  // namespace limen
