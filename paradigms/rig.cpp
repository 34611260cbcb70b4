#include "paradigms/rig.h"

#include <cmath>

#include "embedded/rigs.h"
#include "paradigms/input/quantities.h"

namespace limen {
namespace {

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

}  // namespace

Centimetres read_rig_length(const Setting& setting) {
  const Centimetres length = read_length(setting);
  require_between(setting, length.value, 10, 2000, "cm");
  return length;
}

Hertz read_refresh(const Setting& setting) {
  const Hertz refresh = read_hertz(setting);
  require_between(setting, refresh.value, 20, 1000, "Hz");
  return refresh;
}

Rig parse_rig(const Source& source, const std::filesystem::path& folder) {
  const Setting rig = Setting::parse(source);
  rig.allow({"width", "height", "distance", "resolution", "refresh", "monitor", "bits", "gamma",
             "late_trials", "keyboard", "gaze", "markers", "photodiode", "liblsl", "backup"});
  const Hertz refresh = read_refresh(rig["refresh"]);
  const Geometry geometry = read_geometry(rig);
  const Setting* monitor = rig.find("monitor");
  const Setting* bits = rig.find("bits");
  const Setting* backup = rig.find("backup");
  if (backup != nullptr && backup->text().starts_with('~'))
    backup->refuse("limen does not expand ~", "Give the whole path");
  const Setting* late = rig.find("late_trials");
  const auto [curve, calibration] =
      read_gamma(rig["gamma"], bits != nullptr && bits->one_of({"8", "10"}) == 1 ? 10 : 8, folder);
  return {.source = source,
          .geometry = geometry,
          .refresh = refresh,
          .gamma = curve,
          .calibration = calibration,
          .monitor = monitor != nullptr ? monitor->integer(1, 16) : 1,
          .repeats_late_trials = late == nullptr || late->one_of({"repeat", "keep"}) == 0,
          .equipment = read_equipment(rig, geometry, curve, folder),
          .backup = backup != nullptr ? std::optional(folder / backup->text()) : std::nullopt};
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
