#pragma once

#include <filesystem>
#include <optional>

#include "analysis/category/fit.h"

namespace limen {

/// A finished fit in the cache, under a digest of all that it depends on.
class KeptFit {
 public:
  KeptFit(const std::filesystem::path& folder, const std::string& observer,
          const CategoryProblem& problem);

  /// None if there is no such fit, or it is damaged.
  [[nodiscard]] std::optional<Fit> load() const;
  void save(const Fit& fit) const;

 private:
  std::filesystem::path path_;
};

}  // namespace limen
