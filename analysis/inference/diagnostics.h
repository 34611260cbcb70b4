#pragma once

#include <span>
#include <vector>

namespace limen {

/// By Vehtari, Gelman, Simpson, Carpenter & Bürkner (2021), as R's `posterior` computes them.
struct Diagnostics {
  /// Rank-normalised and split: the greater of that for the draws and for their spread.
  double rhat = 0;
  double ess_bulk = 0, ess_tail = 0;

  [[nodiscard]] bool pass() const { return rhat <= 1.01 && ess_bulk >= 400 && ess_tail >= 400; }
};

/// `draws` has one chain after another, each of the same length. Draws that never vary get an
/// infinite R-hat and no effective size.
Diagnostics diagnose(std::span<const double> draws, std::size_t chains);

/// The worst of each.
Diagnostics worst(std::span<const Diagnostics> all);

}  // namespace limen
