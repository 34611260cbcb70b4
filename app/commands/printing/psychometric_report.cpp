#include "app/commands/printing/psychometric_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "app/commands/printing/output.h"

namespace limen {
namespace {

int trials_in(const Counts& counts) {
  int trials = 0;
  for (const Count& count : counts) trials += count.trials;
  return trials;
}

Json json_from(const Estimate& estimate) {
  return {{"median", estimate.median}, {"low", estimate.low}, {"high", estimate.high}};
}

Json json_from(const ChiSquare& test) {
  return {{"chi_square", test.value}, {"df", test.df}, {"p", test.p}};
}

void add_fit(Json& entry, const CurveFit& fit, const LevelAxis& axis) {
  const auto names = parameter_names(*fit.curve.function);
  for (std::size_t index = 0; index < names.size(); ++index) {
    entry[names[index]] = fit.parameters[index].best;
    entry["intervals"][names[index]] = json_from(fit.parameters[index].posterior);
  }
  entry["intervals"]["overdispersion"] = json_from(fit.correlation);
  for (const auto& [chance, level, is_midpoint] : fit.thresholds) {
    entry["thresholds"].push_back(
        {{"percent", 100 * chance}, {"midpoint", is_midpoint}, {"level", level.best}});
    if (axis.value_of != nullptr) entry["thresholds"].back()["value"] = axis.value_of(level.best);
    entry["thresholds"].back().update(json_from(level.posterior));
  }
  entry.update({{"deviance", fit.deviance},
                {"goodness", fit.goodness ? json_from(*fit.goodness) : Json()},
                {"warnings", fit.warnings}});
}

std::string number_text(double value) {
  return std::isfinite(value) ? fmt::format("{:.4g}", value) : "none";
}

std::string interval_text(const Estimate& estimate) {
  return fmt::format("[{}, {}]", number_text(estimate.low), number_text(estimate.high));
}

std::string fit_table(const CurveFit& fit, const LevelAxis& axis) {
  std::vector<std::vector<std::string>> rows;
  for (const auto& [chance, level, is_midpoint] : fit.thresholds) {
    rows.push_back({is_midpoint ? "threshold at the midpoint"
                                : fmt::format("threshold at {:.3g}%", 100 * chance),
                    number_text(level.best), interval_text(level.posterior)});
    if (axis.value_of == nullptr || std::isinf(level.best)) continue;
    rows.push_back({"  as " + axis.setting, number_text(axis.value_of(level.best)),
                    interval_text(axis.values_of(level.posterior))});
  }
  const auto names = parameter_names(*fit.curve.function);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto& [best, posterior] = fit.parameters[index];
    rows.push_back({std::string(names[index]), number_text(best),
                    posterior.low == posterior.high ? "fixed" : interval_text(posterior)});
  }
  rows.push_back({"overdispersion", "",
                  fmt::format("[{:.3f}, {:.3f}]", fit.correlation.low, fit.correlation.high)});
  const std::optional<ChiSquare>& test = fit.goodness;
  rows.push_back({"deviance", fixed(fit.deviance, 2),
                  test ? fmt::format("Pearson chi-square({}) = {:.2f}, {}", test->df, test->value,
                                     p_text(test->p))
                       : "too few levels to test the fit"});
  return table("lrl", rows);
}

}  // namespace

Json PsychometricReport::json() const {
  Json json{{"function", model.function->name},
            {"fits", Json::array()},
            {"differences", Json::array()},
            {"notes", data.notes}};
  for (std::size_t group = 0; group < results.size(); ++group) {
    Json entry{{"group", data.names[group]}, {"trials", trials_in(data.groups[group])}};
    if (const std::optional<CurveFit>& fit = results[group].fit) {
      add_fit(entry, *fit, data.axes[group]);
    } else {
      entry.update({{"location", nullptr},
                    {model.function->spread_name, nullptr},
                    {"deviance", nullptr},
                    {"thresholds", Json::array()},
                    {"warnings", Json::array({fmt::format("the data do not fix a threshold: {}",
                                                          results[group].cause)})}});
    }
    json["fits"].push_back(std::move(entry));
  }
  for (const auto& [parameter, test] : differences) {
    json["differences"].push_back({{"parameter", parameter}});
    json["differences"].back().update(json_from(test));
  }
  return json;
}

std::string PsychometricReport::text() const {
  std::string text =
      fmt::format("{} by {}, function {}: maximum likelihood [95% posterior interval]\n",
                  data.response_name, data.level_name, model.function->name);
  for (std::size_t group = 0; group < results.size(); ++group) {
    const GroupResult& result = results[group];
    text += fmt::format(
        "\n{}: {}\n{}", data.names[group], counted(trials_in(data.groups[group]), "trial"),
        result.fit ? fit_table(*result.fit, data.axes[group])
                   : fmt::format("  The data do not fix a threshold: {}.\n", result.cause));
  }
  std::vector<std::vector<std::string>> rows;
  for (const auto& [parameter, test] : differences) {
    rows.push_back({parameter == "any" ? "in anything" : fmt::format("in {}", parameter),
                    fmt::format("chi-square({}) = {:.2f}", test.df, test.value), p_text(test.p)});
  }
  if (!rows.empty())
    text += "\nDo the fitted groups differ? Likelihood-ratio tests\n" + table("lll", rows);
  if (!data.notes.empty()) text += fmt::format("\n{}\n", fmt::join(data.notes, "\n"));
  return text;
}

std::vector<std::string> PsychometricReport::warnings() const {
  std::vector<std::string> all;
  for (std::size_t group = 0; group < results.size(); ++group) {
    const std::optional<CurveFit>& fit = results[group].fit;
    if (fit && !fit->warnings.empty())
      all.push_back(fmt::format("{}: {}.", data.names[group], fmt::join(fit->warnings, "; ")));
  }
  return all;
}

}  // namespace limen
