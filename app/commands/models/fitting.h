#pragma once

// What fit and recover need of each family of models.

#include <map>

#include "app/commands/commands.h"
#include "app/fitting/job.h"
#include "paradigms/protocol.h"

namespace limen {

struct FitBatch {
  /// A difference between two of one model's parameters, to be tested across observers.
  struct Shift {
    std::string_view model, field;
    std::string from, to, caption;
  };
  struct Evaluation {
    std::string observer;
    std::string_view model;
    std::size_t trials = 0;
    double log_likelihood = 0;
  };

  /// They run through the models for each observer in turn.
  std::vector<Job> jobs;
  std::size_t models = 0;
  /// With --at, in place of the jobs.
  std::vector<Evaluation> evaluations;
  std::optional<Shift> shift;
  /// Of the data: in words, and as JSON fields.
  std::string description;
  Values facts;
  std::map<std::string, std::vector<Value>> lists;
  std::vector<std::string> notes, warnings;
};

/// Observers made up from each model in turn.
struct RecoveryBatch {
  std::vector<Job> jobs;
  std::size_t models = 0;
  /// For each observer, in the order of their own model's parameters.
  std::vector<std::vector<double>> truths;
};

struct Responses;
struct CategoryData;
struct TrackingData;

CategoryData category_data_for(const FitOptions& options, const Responses& responses);
FitBatch category_fits(const FitOptions& options, const CategoryData& data);
FitBatch category_fits(const FitOptions& options);
RecoveryBatch category_recovery(const RecoverOptions& options, const Protocol& protocol);
FitBatch tracking_fits(const FitOptions& options, const TrackingData& data);
FitBatch tracking_fits(const FitOptions& options);
RecoveryBatch tracking_recovery(const RecoverOptions& options, const Protocol& protocol);

SamplerSettings sampler_settings(const FittingOptions& options);
/// Names each fit that did not converge, or is otherwise in doubt.
std::vector<std::string> warnings_of(const std::vector<Job>& jobs,
                                     const std::vector<FitSummary>& fits);

}  // namespace limen
