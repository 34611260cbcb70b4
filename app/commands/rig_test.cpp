#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "app/commands/commands.h"
#include "app/commands/printing/output.h"
#include "app/commands/setup.h"
#include "app/rig/inspection.h"
#include "app/study/rig_warnings.h"

namespace limen {
namespace {

double milliseconds(Seconds time) { return 1000 * time.count(); }

Json as_json(const Inspection& found, const Rig& rig) {
  const auto or_none = [](const auto& value) { return json_from(value_or_null(value)); };
  Json json{{"verified", found.problems.empty()},
            {"rig", rig.source.name},
            {"refresh_hz", found.refresh.rate.value},
            {"jitter_ms", milliseconds(found.refresh.sd)},
            {"locked", found.refresh.locked()},
            {"bits", found.bits},
            {"gamma", rig.gamma_source()},
            {"reads_back", found.reads_back},
            {"flip_method", found.station.flip_method},
            {"key_method", or_none(found.station.key_method)},
            {"priority", or_none(found.station.priority)},
            {"driver", or_none(found.station.driver)}};
  for (const auto& [name, frames, missed, cost] : found.loads)
    json["scenes"].push_back({{"name", name},
                              {"frame_ms", milliseconds(cost)},
                              {"frames", frames},
                              {"missed", or_none(missed)}});
  if (found.gaze) {
    json["gaze"] = {{"tracker", or_none(found.station.tracker)},
                    {"rate_hz", found.gaze->rate.value},
                    {"seen", found.gaze->seen_share}};
  }
  if (const auto& flashes = found.flashes) {
    json["photodiode"] = {{"flashes", flashes->count},
                          {"lit_ms", milliseconds(flashes->lit)},
                          {"period_ms", milliseconds(flashes->period)},
                          {"missed", flashes->late}};
  }
  json["problems"] = found.problems;
  return json;
}

std::string gamma_text(const Rig& rig) {
  if (!rig.calibration) return "assumed: measure it with 'limen rig calibrate'";
  const auto& [date, ramp, meter, error] = *rig.calibration;
  return "measured" + (date ? " on " + iso_text(*date) : "") +
         (error ? fmt::format(", linear to {:.2f}%", 100 * *error) : "");
}

void print(const Inspection& found, const Rig& rig) {
  const Geometry& drawn = found.station.geometry;
  std::vector<std::vector<std::string>> rows{
      {"display",
       fmt::format("{}{} x {} pixels, {} bits", found.monitor ? found.monitor->name + ", " : "",
                   drawn.columns, drawn.rows, found.bits)},
      {"driver", found.station.driver.value_or("")},
      {"refresh",
       fmt::format("{:.3f} Hz, jitter (SD) {:.3f} ms{}", found.refresh.rate.value,
                   milliseconds(found.refresh.sd), found.refresh.locked() ? "" : ", not locked")},
      {"flip times", found.station.flip_method},
      {"key times", found.station.key_method.value_or("")},
      {"priority", found.station.priority.value_or("")},
      {"read-back", found.reads_back ? "every gray code is exact" : "wrong"},
      {"gamma", gamma_text(rig)}};
  if (found.gaze) {
    rows.push_back(
        {"gaze", fmt::format("{}, {:.0f} Hz, eye seen in {:.0f}%", found.station.tracker.value(),
                             found.gaze->rate.value, 100 * found.gaze->seen_share)});
  }
  if (const auto& flashes = found.flashes) {
    rows.push_back(
        {"photodiode", fmt::format("{} times white for {:.2f} ms in every {:.2f}, with {} missed",
                                   flashes->count, milliseconds(flashes->lit),
                                   milliseconds(flashes->period), counted(flashes->late, "flip"))});
  }
  std::vector<std::vector<std::string>> loads{{"scene", "frame cost (ms)", "missed flips"}};
  for (const auto& [name, frames, missed, cost] : found.loads)
    loads.push_back({name, fixed(milliseconds(cost), 2),
                     missed ? fmt::format("{} of {}", *missed, frames) : "-"});
  fmt::print("Testing {}\n{}\n{}\n", rig.source.name, table("ll", rows), table("lrr", loads));
  for (const std::string& problem : found.problems) fmt::print("Problem: {}\n", problem);
  if (found.problems.empty())
    fmt::print("{}\n", rig.calibration
                           ? "The rig is verified."
                           : "Timing and pixels are verified, but luminance is not measured.");
}

}  // namespace

void rig_test(const RigTestOptions& options) {
  const Rig rig = choose_rig(options, false);
  const Inspection found = inspect(rig, options.photodiode);
  options.json ? print_json(as_json(found, rig)) : print(found, rig);
  std::vector<std::string> warnings;
  if (const auto age = calibration_age_warning(rig, today())) warnings.push_back(*age);
  if (!found.station.priority.value_or("").starts_with("real-time"))
    warnings.emplace_back(
        "Real-time priority is not allowed, so other programs can cost frames. docs/rigs.md says "
        "how to allow it.");
  if (found.gaze && found.gaze->seen_share == 0)
    warnings.emplace_back("The tracker saw no eye, so where it puts gaze has not been checked.");
  print_warnings(warnings);
  if (!found.problems.empty()) throw std::runtime_error("the rig is not verified.");
}

}  // namespace limen
