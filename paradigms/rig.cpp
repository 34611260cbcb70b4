#include "paradigms/rig.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "embedded/rigs.h"
#include "paradigms/input/quantities.h"
#include "paradigms/input/table.h"

namespace limen {
namespace {

void require_between(const Setting& setting, double value, double least, double most,
                     std::string_view unit) {
  if (value < least || value > most) {
    setting.refuse(setting.text() + " is out of range",
                   trimmed(fmt::format("Give a value from {} to {} {}", least, most, unit)));
  }
}

Centimetres read_rig_length(const Setting& setting) {
  const Centimetres length = read_length(setting);
  require_between(setting, length.value, 10, 2000, "cm");
  return length;
}

Geometry read_geometry(const Setting& rig) {
  Geometry geometry{.width = read_rig_length(rig["width"]),
                    .distance = read_rig_length(rig["distance"])};
  const Setting& resolution = rig["resolution"];
  if (!resolution.is_list()) resolution.refuse("expected two numbers", "Write [1280, 960]");
  geometry.columns = resolution.items(2)[0].integer(64, 16384);
  geometry.rows = resolution.items(2)[1].integer(64, 16384);
  const Setting* height = rig.find("height");
  geometry.height = height != nullptr
                        ? read_rig_length(*height)
                        : Centimetres{geometry.width.value * geometry.rows / geometry.columns};
  return geometry;
}

GammaCurve read_readings(const std::filesystem::path& path) {
  const Table table = Table::read(path, {{"level", "luminance"}});
  const std::size_t level = table.column("level");
  const std::size_t luminance = table.column("luminance");
  std::vector<GammaCurve::Reading> readings;
  table.for_each_row([&](const Table::Row& row) {
    const double code = row.number(level);
    if (code != std::floor(code) || code < 0 || code > GammaCurve::top_code) {
      row.refuse(level, row.text(level) + " is not a gray level", "Give a whole number, 0 to 255");
    }
    const GammaCurve::Reading reading{static_cast<int>(code), {row.number(luminance)}};
    if (reading.luminance.value < 0) row.refuse(luminance, "it is negative", "Measure it again");
    for (const GammaCurve::Reading& other : readings) {
      if (other.code == reading.code) {
        row.refuse(level, fmt::format("level {} is repeated", code), "Keep one row, with the mean");
      }
      if ((reading.code - other.code) * (reading.luminance - other.luminance).value < 0) {
        row.refuse(
            luminance,
            fmt::format("luminance falls between levels {} and {}",
                        std::min(other.code, reading.code), std::max(other.code, reading.code)),
            "Measure both again");
      }
    }
    readings.push_back(reading);
  });
  std::ranges::sort(readings, {}, &GammaCurve::Reading::code);
  constexpr int widest_gap = 64;
  const auto far_apart = [](const auto& a, const auto& b) { return b.code - a.code > widest_gap; };
  if (readings.empty() || std::ranges::adjacent_find(readings, far_apart) != readings.end() ||
      readings.front().code != 0 || readings.back().code != GammaCurve::top_code ||
      readings.front().luminance == readings.back().luminance) {
    throw InputError(
        {path.string()}, "the readings do not cover the display's range",
        fmt::format("Measure from level 0 to 255, in steps of {} or less", widest_gap));
  }
  return GammaCurve::through(readings);
}

GammaCurve read_gamma(const Setting& gamma, const std::filesystem::path& folder) {
  gamma.allow({"source", "exponent", "black", "white", "table"});
  if (const Setting* table = gamma.find("table")) {
    for (const char* key : {"exponent", "black", "white"}) {
      if (const Setting* extra = gamma.find(key)) extra->refuse("the table sets this", "Remove it");
    }
    const std::filesystem::path path = folder / table->text();
    if (!exists(path)) {
      table->refuse(path.string() + " does not exist", "Give a path from the rig file's folder");
    }
    return read_readings(path);
  }
  const double exponent = gamma["exponent"].number();
  require_between(gamma["exponent"], exponent, 1, 5, "");
  const Luminance black = read_luminance(gamma["black"]);
  const Luminance white = read_luminance(gamma["white"]);
  if (white <= black) gamma["white"].refuse("it is no brighter than black", "Check both values");
  return GammaCurve::power_law(exponent, black, white);
}

}  // namespace

Rig parse_rig(const Source& source, const std::filesystem::path& folder) {
  const Setting rig = Setting::parse(source);
  rig.allow({"width", "height", "distance", "resolution", "refresh", "monitor", "gamma"});
  const Hertz refresh = read_hertz(rig["refresh"]);
  require_between(rig["refresh"], refresh.value, 20, 1000, "Hz");
  const Setting* monitor = rig.find("monitor");
  return {.source = source,
          .geometry = read_geometry(rig),
          .refresh = refresh,
          .gamma = read_gamma(rig["gamma"], folder),
          .gamma_measured = rig["gamma"]["source"].one_of({"assumed", "measured"}) == 1,
          .monitor = monitor != nullptr ? monitor->integer(1, 16) : 1};
}

Rig read_rig(const std::filesystem::path& path) {
  return parse_rig(read_yaml_source(path), path.parent_path());
}

Rig reference_rig() {
  return parse_rig({"the reference rig", std::string(embedded::rigs().at("reference-rig.yaml"))},
                   {});
}

Hertz nominal(Hertz refresh) {
  const double whole = std::round(refresh.value);
  return std::abs(refresh.value / whole - 1) <= refresh_tolerance ? Hertz{whole} : refresh;
}

}  // namespace limen
