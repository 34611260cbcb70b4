#pragma once

#include <functional>
#include <optional>
#include <string>

#include "analysis/inference/fit.h"

namespace limen {

/// One model to be fitted to one observer, in any paradigm.
struct Job {
  struct Parameter {
    std::string name;
    /// False where no trial bears on it, so that its posterior is its prior.
    bool informed = true;
    /// Of its prior, where a posterior that presses against them is a cause for doubt.
    std::optional<Interval> limits;
  };

  std::string observer;
  std::string_view model;
  /// What is fitted, such as "choice", for the names of files.
  std::string_view responses;
  std::vector<Parameter> parameters;
  SamplerSettings settings;
  /// All else that the fit depends on, as a digest.
  std::string digest;
  std::function<Fit()> run;
};

}  // namespace limen
