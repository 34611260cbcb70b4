#pragma once

#include <set>

#include "app/data/counts.h"

// What psychometric functions a custom protocol's trials call for.
namespace limen {

/// A curve for each observer and condition, against the protocol's level or the user's.
void follow_plan(const AnalysisPlan& plan, const Protocol& protocol, CountReading& reading);

/// The values that the trials had in two of their columns.
struct CurveEvidence {
  std::set<std::optional<double>> chances;
  std::set<std::string> staircases;
};

/// Sets the function and the guess rate, and puts the groups in the order of their labels.
void settle_custom_curves(CountData& data, const CurveEvidence& evidence,
                          const std::optional<Protocol>& protocol);

/// The levels in a staircase's name, such as "contrast/2,left", and then its own name.
std::vector<std::string> parts_of_staircase(const std::string& name);

}  // namespace limen
