#pragma once

#include <span>

#include "app/fitting/job.h"

namespace limen {

/// Finished fits, which run through the models for each observer in turn.
struct FitGrid {
  std::span<const Job> jobs;
  std::span<const FitSummary> fits;
  std::size_t models = 0;

  [[nodiscard]] std::size_t observers() const { return models > 0 ? jobs.size() / models : 0; }
  [[nodiscard]] const FitSummary& at(std::size_t observer, std::size_t model) const {
    return fits[observer * models + model];
  }
  [[nodiscard]] std::string name(std::size_t model) const { return std::string(jobs[model].model); }
  /// The gain in LOO for each observer: by bootstrap across them or, for one, across trials.
  [[nodiscard]] Estimate comparison(std::size_t model, std::size_t against) const;
  /// Such as "1 of 12 fits did not converge", or else empty.
  [[nodiscard]] std::string doubt(std::size_t model) const;
};

}  // namespace limen
