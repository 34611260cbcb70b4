#pragma once

#include <map>

#include "app/feed/messages.h"
#include "app/report/chart.h"

namespace limen {

/// The console's own copy of a running session, rebuilt from the feed as a run rebuilds it from the
/// file.
class SessionModel {
 public:
  /// From the message of type "start".
  explicit SessionModel(const Json& start);
  SessionModel(const SessionModel&) = delete;
  SessionModel& operator=(const SessionModel&) = delete;

  void add(const AttemptNews& news);

  [[nodiscard]] int planned() const { return schedule_.planned(session); }
  [[nodiscard]] int done() const { return schedule_.answered(session); }
  [[nodiscard]] Seconds time_left() const;
  /// Such as "Block 2 of 6 (test)".
  [[nodiscard]] std::string position() const;
  /// Whether the next trial opens a block or follows a rest.
  [[nodiscard]] bool at_a_break() const { return at_a_break_; }

  /// By kind of block and condition, in this session.
  [[nodiscard]] Plate accuracy() const;
  /// Each one's trace and posterior curve, over all sessions.
  [[nodiscard]] Plate staircases();
  /// All the observer's trials, as the export would have them.
  [[nodiscard]] std::string csv() const;
  /// What `limen report` must be told to fit those, but for a dots protocol.
  [[nodiscard]] std::vector<std::string> report_arguments() const;

  std::string observer, kind;
  int session;
  bool own_keyboard, tracked;
  Rig rig;
  Protocol protocol;
  /// Of this run alone.
  std::vector<AttemptNews> answered;
  std::map<Status, int> statuses;
  int dropped_frames = 0;

 private:
  void remember(const AttemptNews& news);

  Schedule schedule_;
  std::vector<std::string> columns_;
  std::vector<Values> rows_;
  std::map<std::string, std::vector<double>> traces_;
  bool at_a_break_ = true;
};

}  // namespace limen
