#pragma once

#include "app/data/responses.h"

namespace limen {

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

Selected select(const Responses& responses, const Selection& selection);

/// Valid, neutral, invalid; then numbers ascending; then other text.
bool cue_before(const Value& a, const Value& b);

}  // namespace limen
