#pragma once

#include <optional>

#include "app/fitting/job.h"

namespace limen {

/// What came of fitting every model to the observers made up from one.
struct Recovery {
  struct Rival {
    std::string_view model;
    /// How many observers it had the best LOO for.
    int wins = 0;
    /// The true model's gain over it, for each observer.
    double gain_mean = 0, gain_sd = 0;
    std::optional<int> observers_needed;
  };

  /// Posterior means against true values, in the true model's fits.
  struct Parameter {
    std::string name;
    double mean_truth = 0, bias = 0, rms_error = 0;
    std::optional<double> correlation;
    /// The share of 95% intervals that held the true value.
    double coverage = 0;
  };

  std::string_view model;
  /// Every model, this one too.
  std::vector<Rival> rivals;
  std::vector<Parameter> parameters;
};

/// `jobs` and `fits` run through the models for each observer in turn. `truth` is the index of the
/// one that made the observers, each of whom has `true_values` for its parameters.
Recovery assess_recovery(std::span<const std::vector<double>> true_values,
                         std::span<const Job> jobs, std::span<const FitSummary> fits,
                         std::size_t truth);

}  // namespace limen
