#pragma once

// A run tells the console what happens in lines of JSON, each with a "type":
//   say, ask, figure   what would go to the terminal
//   start              the protocol, its files' hashes, the rig and all earlier attempts
//   trial, frame       what is on the observer's screen, and where gaze is
//   attempt, event     what is stored
// The console's lines have the types answer, note, pause, resume and end.

#include "app/session/outcome.h"
#include "app/store/json.h"
#include "paradigms/schedule.h"

namespace limen {

/// What the console is told of an attempt.
struct AttemptNews {
  Attempt attempt;
  /// As in the export, where the attempt has a row there.
  Values row;
  int dropped_frames = 0;
  std::string key;
  /// Whether an answer's key went down before the stimulus could have been seen.
  bool early = false;

  static AttemptNews of(const Trial& trial, const Outcome& outcome);
};

Json json_from(const AttemptNews& news);
AttemptNews attempt_news_from(const Json& json);

/// With its newline. Bytes that are not UTF-8, as in a path, are replaced.
std::string json_line(const Json& message);

/// How often a guess would be right in the trial of this row, where that is known.
std::optional<double> chance_in(const Values& row);

}  // namespace limen
