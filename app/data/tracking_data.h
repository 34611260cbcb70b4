#pragma once

#include "analysis/tracking/cells.h"
#include "app/data/dot_data.h"

namespace limen {

struct TrackingData {
  struct Observer {
    std::string id;
    std::vector<tracking::Cell> cells;
    std::size_t trials = 0;
  };

  std::vector<Observer> observers;
  /// In deg/s, rising. There is a sigma for each.
  std::vector<double> speeds;
  std::vector<std::string> protocols;
  /// What was left out, and what will make a fit weak.
  std::vector<std::string> notes, warnings;
};

/// Gives each trial its protocol's design, and refuses by its line any that is not of that design.
/// Keeps only the `wanted` observers, if any are named.
TrackingData tracking_data(const DotData& data, const std::vector<std::string>& wanted);

}  // namespace limen
