#pragma once

#include <algorithm>
#include <utility>
#include <vector>

namespace limen {

/// Pairs of places. Putting each pair in order, in turn, sorts any list, so all lanes can sort at
/// once.
using SortingNetwork = std::vector<std::pair<int, int>>;

/// Batcher's odd-even merge sort.
inline SortingNetwork sorting_network(int length) {
  SortingNetwork network;
  for (int run = 1; run < length; run *= 2) {
    for (int gap = run; gap > 0; gap /= 2) {
      for (int low = gap % run; low + gap < length; ++low) {
        const bool leads = (low - gap % run) / gap % 2 == 0;
        if (leads && low / (2 * run) == (low + gap) / (2 * run))
          network.emplace_back(low, low + gap);
      }
    }
  }
  return network;
}

}  // namespace limen
