#pragma once

#include "analysis/psychometric/likelihood.h"
#include "app/data/responses.h"

namespace limen {

/// How many trials had each verdict.
struct Timing {
  int on_time = 0, late = 0, unverified = 0;

  void add(std::optional<bool> ok, int trials) {
    (!ok ? unverified : *ok ? on_time : late) += trials;
  }
};

struct Selection {
  /// By default "test" or, where all blocks but practice have one name, that one.
  std::optional<std::string> block;
  std::optional<double> contrast;
};

/// One observer's trials at one contrast.
struct TrialGroup {
  std::string observer;
  std::optional<double> contrast;
  /// True for the contrast at which the observer has the most trials. Analyses leave out the
  /// others.
  bool usual = true;
  std::vector<const TrialRow*> trials;
};

struct Selected {
  std::string block;
  std::vector<TrialGroup> groups;
  /// Those of the responses, and what the selection left out.
  std::vector<std::string> notes;
};

/// Settles which block is meant, and notes the others. The counts are of correct answers, if any
/// are `scored`.
std::string choose_block(const std::map<std::string, Count>& blocks,
                         const std::optional<std::string>& wanted, std::vector<std::string>& notes,
                         bool scored = true);
/// Refuses any of the `wanted` IDs that is not among the `known`.
void require_observers(const std::vector<std::string>& wanted,
                       const std::vector<std::string_view>& known);
/// Of two alternatives, and by three standard errors.
void note_if_below_chance(const std::string& observer, const Count& count,
                          std::vector<std::string>& notes);

void warn_if_few(const std::string& observer, std::size_t trials,
                 std::vector<std::string>& warnings);

Selected select(const Responses& responses, const Selection& selection);

/// Valid, neutral, invalid; then numbers ascending; then other text.
bool cue_before(const Value& a, const Value& b);
/// As `cue_before`, but labels such as 007 and 7 are not the same.
bool level_before(const std::string& a, const std::string& b);

}  // namespace limen
