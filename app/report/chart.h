#pragma once

// Figures as plain data. The report and the console both draw these.

#include <string>
#include <vector>

#include "analysis/inference/loo.h"

namespace limen {

/// One pair of axes.
struct Chart {
  struct Axis {
    /// With its unit.
    std::string label;
    /// Where the two are equal, the data sets them.
    double low = 0, high = 0;
    bool logarithmic = false;
    /// Of the places 0, 1, 2..., on an axis of categories.
    std::vector<std::string> names;
    /// Whether it has ticks only at whole numbers.
    bool counts = false;
  };

  struct Point {
    double x = 0;
    Estimate y;
    double size = 1;
    /// Written beside it.
    std::string label;
  };

  struct Series {
    /// The first two have markers with error bars, and a curve has a band.
    enum class Kind { points, joined, curve, thin, dashed };
    static constexpr int black = -1, gray = -2;

    /// Series with one name have one entry in the legend, and those with none have none.
    std::string name;
    Kind kind = Kind::points;
    /// From 0, which also picks the marker.
    int colour = black;
    std::vector<Point> points;
  };

  std::string title, subtitle;
  Axis x, y;
  std::vector<Series> series;

  /// A dashed level line, for chance or for no difference. Add it once the other series are there.
  void add_reference(double level);
};

inline Estimate exactly(double value) { return {value, value, value}; }

/// One figure: charts side by side under one legend. Axes with one label have one range.
struct Plate {
  /// Fit for a file's name.
  std::string id;
  std::string title, caption;
  std::vector<Chart> charts;
};

}  // namespace limen
