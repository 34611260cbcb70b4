#include "app/commands/output.h"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "app/data/condition_tests.h"
#include "app/data/selection.h"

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

Json json_from(const std::vector<ConditionTests>& tests) {
  Json list = Json::array();
  for (const auto& [measure, observers, anova, pairs] : tests) {
    Json paired = Json::array();
    for (const auto& [first, second, test] : pairs) {
      paired.push_back({{"first", json_from(first)}, {"second", json_from(second)}});
      paired.back().update(json_from(test));
    }
    list.push_back({{"measure", measure},
                    {"observers", observers},
                    {"anova",
                     {{"f", anova.f},
                      {"df", anova.df},
                      {"error_df", anova.error_df},
                      {"p", anova.p},
                      {"epsilon", anova.epsilon},
                      {"p_corrected", anova.corrected_p}}},
                    {"paired", paired}});
  }
  return list;
}

void print_tests(const std::vector<ConditionTests>& tests) {
  if (tests.empty()) return;
  const auto name = [](const Value& value) { return value == Value{} ? "none" : text_of(value); };
  std::vector<std::vector<std::string>> rows;
  for (const auto& [measure, observers, anova, pairs] : tests) {
    rows.push_back(
        {measure, "all", fmt::format("F({}, {}) = {:.2f}", anova.df, anova.error_df, anova.f),
         fmt::format("{} (Greenhouse-Geisser {})", p_text(anova.p), p_text(anova.corrected_p))});
    for (const auto& [first, second, test] : pairs) {
      rows.push_back({"", name(first) + " - " + name(second),
                      fmt::format("t({}) = {:.2f}", test.df, test.t), p_text(test.p)});
    }
  }
  fmt::print("\nRepeated-measures ANOVA, and paired t tests (two-sided, uncorrected)\n\n{}",
             table("llll", rows));
}

Json json_from(const Timing& timing) {
  return {{"on_time", timing.on_time}, {"late", timing.late}, {"unverified", timing.unverified}};
}

void print_timing(const Timing& timing) {
  if (timing.unverified > 0)
    fmt::print("Timing was not verified in {}.\n", counted(timing.unverified, "trial"));
  if (timing.late > 0) {
    fmt::print(
        "Timing: {} of {} had a frame out of time (included here; timing_ok is 0 in the export).\n",
        timing.late, counted(timing.on_time + timing.late, "trial"));
  } else if (timing.on_time > 0) {
    fmt::print("Timing: every critical frame of {} was on time.\n",
               counted(timing.on_time, "trial"));
  }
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
