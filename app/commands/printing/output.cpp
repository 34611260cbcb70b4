#include "app/commands/printing/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

namespace limen {

std::string table(std::string_view alignment, const std::vector<std::vector<std::string>>& rows) {
  const auto characters = [](const std::string& cell) {
    return std::ranges::count_if(cell, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<std::ptrdiff_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths.at(column) = std::max(widths.at(column), characters(row[column]));
    }
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string padding(widths[column] - characters(row[column]), ' ');
      line += "  " + (alignment[column] == 'l' ? row[column] + padding : padding + row[column]);
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

void print_json(const Json& json) {
  // A path need not be UTF-8.
  fmt::print("{}\n", json.dump(2, ' ', false, Json::error_handler_t::replace));
}

Json json_from(const TTest& test) {
  return {{"mean", test.mean}, {"sd", test.sd}, {"t", test.t}, {"df", test.df}, {"p", test.p}};
}

void print_warnings(const std::vector<std::string>& warnings) {
  if (std::fflush(stdout) != 0) throw std::runtime_error("the output could not be written");
  for (const std::string& warning : warnings) fmt::print(stderr, "Warning: {}\n", warning);
}

std::string fixed(double number, int decimals) { return fmt::format("{:.{}f}", number, decimals); }

Json or_null(std::optional<double> number) { return number ? Json(*number) : Json(); }

std::string or_dash(std::optional<double> number, int decimals) {
  return number ? fixed(*number, decimals) : "-";
}

std::string p_text(double p) { return p < 0.001 ? "p < 0.001" : fmt::format("p = {:.3f}", p); }

}  // namespace limen
