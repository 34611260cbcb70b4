#pragma once

// The figures of Denison, Adler, Carrasco & Ma (2018), from any study's data.

#include "app/data/category_data.h"
#include "app/fitting/grid.h"
#include "app/report/chart.h"

namespace limen {

/// By cue, and by cue and orientation.
std::vector<Plate> behaviour_plates(const Selected& selected);
/// None without training trials.
std::optional<Plate> training_plate(const Responses& responses);

/// Each model's band over the responses, and its boundaries.
std::vector<Plate> category_model_plates(const CategoryData& data, const FitGrid& grid);
/// From fits of `free` alone.
Plate free_boundary_plate(const CategoryData& data, const FitGrid& grid);

/// Splits orientations into an odd number of equally full bins: up to 11, where there are enough.
class OrientationBins {
 public:
  explicit OrientationBins(std::vector<double> orientations);

  [[nodiscard]] std::size_t size() const { return centres_.size(); }
  [[nodiscard]] std::size_t index_of(double orientation) const;
  [[nodiscard]] double centre(std::size_t bin) const { return centres_[bin]; }

 private:
  std::vector<double> edges_, centres_;
};

std::string cue_label(const Value& cue);
/// How a figure's error bars were made.
std::string bars_caption(std::size_t observers);

}  // namespace limen
