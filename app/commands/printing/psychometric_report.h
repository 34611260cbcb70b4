#pragma once

#include "analysis/psychometric/fit.h"
#include "app/commands/commands.h"
#include "app/data/counts.h"
#include "app/store/json.h"

namespace limen {

/// What `psychometric` prints.
struct PsychometricReport {
  const CountData& data;
  PsychometricModel model;
  /// One for each group.
  std::vector<GroupResult> results;
  std::vector<Difference> differences;

  [[nodiscard]] Json json() const;
  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::vector<std::string> warnings() const;
};

/// It takes out of `data` any level that the function cannot have.
PsychometricReport fit_psychometric(CountData& data, const PsychometricOptions& options);

}  // namespace limen
