#pragma once

#include <filesystem>
#include <optional>

#include "app/fitting/job.h"

namespace limen {

/// A finished fit in the cache, under a digest of all that it depends on.
class KeptFit {
 public:
  KeptFit(const std::filesystem::path& folder, const Job& job);

  /// None if there is no such fit, or it is damaged.
  [[nodiscard]] std::optional<Fit> load() const;
  void save(const Fit& fit) const;

 private:
  std::filesystem::path path_;
};

}  // namespace limen
