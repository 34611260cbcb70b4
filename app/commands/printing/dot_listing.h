#pragma once

#include <nlohmann/json.hpp>

#include "app/store/json.h"

namespace limen {

/// Measures by condition of the dots paradigm, for JSON and for a table.
class Listing {
 public:
  using Cells = std::vector<std::string>;

  Listing(std::string caption, Cells measures)
      : caption_(std::move(caption)), measures_(std::move(measures)) {}

  void add(const Values& condition, const Json& fields, Cells cells);
  [[nodiscard]] const Json& json() const { return json_; }
  /// Prints nothing if it is empty.
  void print() const;

 private:
  std::string caption_;
  Cells measures_;
  Json json_ = Json::array();
  std::vector<std::pair<Values, Cells>> rows_;
};

inline constexpr const char* all_targets_caption = "Dim and bright targets together";

/// It has no meaning where deviations are pooled.
std::optional<double> number_tracked(const Values& condition, double accuracy);

}  // namespace limen
