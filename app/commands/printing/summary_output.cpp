#include "app/commands/printing/summary_output.h"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

namespace limen {

std::string observers_text(std::size_t count, const std::string& kind, const std::string& block) {
  return counted(count, trimmed(kind + " observer")) +
         (block.empty() ? "" : ", " + block + " blocks");
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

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

}  // namespace limen
