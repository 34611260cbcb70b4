#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "analysis/category/trials.h"
#include "paradigms/paradigm.h"

namespace limen::gabor {

/// In the order of the observer models' `sigma`.
inline constexpr std::array<std::string_view, 3> cue_names{"valid", "neutral", "invalid"};

/// The cued categorization of Denison, Adler, Carrasco & Ma (2018), as a protocol sets it.
struct Design {
  struct Category {
    Angle mean, sd;
  };
  struct Fixation {
    Degrees size, line_width;
    Luminance luminance, cue, response_cue;
  };

  PageStyle style;
  /// What all patches share: frequency, envelope and drift.
  Gabor patch;
  Degrees eccentricity;
  std::vector<Angle> positions;
  std::array<Category, 2> categories;
  Fixation fixation;
  Factor cues;
  /// By task.
  std::map<std::string, std::vector<EpochLength>> timelines;
  /// By kind of response, from sure category 1 to sure category 2.
  std::map<std::string, std::vector<Key>> keys;
  Feedback feedback;
  /// The greatest contrast that the rig can show, with the patches' overlap allowed for.
  double ceiling = 0;

  /// The fixation cross, with no arm lit.
  [[nodiscard]] Cross cross() const;
  [[nodiscard]] Gabor patch_at(std::size_t position) const;
  [[nodiscard]] CategoryDesign for_models(int responses) const;
  /// The category models are of a narrow category within a wide one.
  void require_nested_categories(const Location& where) const;
};

Design read_design(const Setting& protocol, const Rig& rig, const PageStyle& style);

}  // namespace limen::gabor
