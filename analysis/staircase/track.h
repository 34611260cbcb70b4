#pragma once

#include <cstdint>
#include <variant>

#include "analysis/staircase/quest_plus.h"
#include "analysis/staircase/up_down.h"

namespace limen {

/// Holds once all of its parts do.
struct StoppingRule {
  int trials = 0, reversals = 0;
  /// Of the threshold's posterior.
  std::optional<double> sd;
  bool operator==(const StoppingRule&) const = default;
};

/// One trial in each `one_in`, at random, is at this level and leaves the procedure alone.
struct CatchTrials {
  int one_in = 0;
  double level = 0;
  bool operator==(const CatchTrials&) const = default;
};

struct TrackPlan {
  /// A list of levels stands for constant stimuli.
  std::variant<QuestPlan, UpDownRule, std::vector<double>> method;
  /// Any one of them stops the track.
  std::vector<StoppingRule> stops;
  std::optional<CatchTrials> catches;
  bool operator==(const TrackPlan&) const = default;
};

/// One run of a procedure, with its catch trials and its end.
class Track {
 public:
  /// `plan` must outlive it.
  Track(const TrackPlan& plan, std::uint64_t seed);
  /// Another track of an unused one's plan, which shares its tables.
  [[nodiscard]] Track sibling(std::uint64_t seed) const;

  [[nodiscard]] bool next_is_catch() const;
  [[nodiscard]] double next_level() const;
  /// For a trial that was not a catch trial, whatever was asked for.
  void update(double level, bool response);
  void pass_catch() { ++catches_; }

  /// Catch trials are not counted.
  [[nodiscard]] int trials() const { return trials_; }
  /// Once true, it stays so, though the track takes further trials.
  [[nodiscard]] bool done() const { return done_; }
  [[nodiscard]] const Procedure& procedure() const { return *procedure_; }
  /// The procedure's edges that have not been given before.
  std::vector<std::string> fresh_warnings();

 private:
  Track(const TrackPlan& plan, std::uint64_t seed, std::unique_ptr<Procedure> procedure);
  [[nodiscard]] bool meets(const StoppingRule& rule) const;

  const TrackPlan* plan_;
  std::uint64_t seed_;
  std::unique_ptr<Procedure> procedure_;
  int trials_ = 0, catches_ = 0;
  bool done_ = false;
  std::vector<std::string> warned_;
};

}  // namespace limen
