#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "analysis/statistics/group.h"
#include "app/store/json.h"

namespace limen {

/// Prints rows in aligned columns. `alignment` has an 'l' or an 'r' for each.
std::string table(std::string_view alignment, const std::vector<std::vector<std::string>>& rows);

void print_json(const Json& json);
Json json_from(const TTest& test);

/// On standard error, after all that has been printed, so that they do not scroll out of sight.
void print_warnings(const std::vector<std::string>& warnings);

std::string fixed(double number, int decimals);
std::string or_dash(std::optional<double> number, int decimals);
Json or_null(std::optional<double> number);
/// Such as "p = 0.012" or "p < 0.001".
std::string p_text(double p);

}  // namespace limen
