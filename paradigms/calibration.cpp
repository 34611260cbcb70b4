#include "paradigms/calibration.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "paradigms/input/quantities.h"
#include "paradigms/readings.h"

namespace limen {
namespace {

const Names channel_names{"red", "green", "blue"};

Ramp read_ramp(const Setting& setting) {
  Ramp ramp = Ramp::linear();
  if (setting.is_text()) {
    static_cast<void>(setting.one_of({"linear"}));
    return ramp;
  }
  setting.allow(channel_names);
  for (std::size_t channel = 0; channel < channel_names.size(); ++channel) {
    std::ranges::transform(setting[channel_names[channel]].items(Ramp::points),
                           ramp.channels[channel].begin(),
                           [](const Setting& entry) { return entry.integer(0, Ramp::full); });
  }
  return ramp;
}

Calibration read_calibration(const Setting& gamma) {
  Calibration calibration;
  if (const Setting* date = gamma.find("date")) calibration.date = read_date(*date);
  if (const Setting* ramp = gamma.find("ramp")) calibration.ramp = read_ramp(*ramp);
  if (const Setting* meter = gamma.find("meter")) calibration.meter = meter->text();
  if (const Setting* error = gamma.find("linearity_error"))
    calibration.linearity_error = read_fraction(*error);
  return calibration;
}

GammaCurve read_curve(const Setting& gamma, int bits, const std::filesystem::path& folder) {
  const Setting* table = gamma.find("table");
  const Setting* given = table != nullptr ? table : gamma.find("readings");
  if (given == nullptr) {
    const double exponent = gamma["exponent"].number();
    require_between(gamma["exponent"], exponent, 1, 5, "");
    const Luminance black = read_luminance(gamma["black"]);
    const Luminance white = read_luminance(gamma["white"]);
    if (white <= black) gamma["white"].refuse("it is no brighter than black", "Check both values");
    return GammaCurve::power_law(exponent, black, white, bits);
  }
  for (const char* key : {"exponent", "black", "white", "readings"}) {
    if (const Setting* extra = gamma.find(key); extra != nullptr && extra != given)
      extra->refuse(fmt::format("'{}' sets the curve", given->key()), "Remove one of the two");
  }
  if (table == nullptr) return GammaCurve::through(read_readings(*given), bits);
  const std::filesystem::path path = folder / table->text();
  if (!exists(path))
    table->refuse(path.string() + " does not exist", "Give a path from the rig file's folder");
  return GammaCurve::through(read_readings(path), bits);
}

}  // namespace

Ramp Ramp::linear() {
  Ramp ramp;
  for (auto& channel : ramp.channels) {
    for (std::size_t point = 0; point < points; ++point)
      channel[point] = static_cast<int>(point * full / (points - 1));
  }
  return ramp;
}

bool Ramp::matches(const Ramp& other) const {
  return std::ranges::equal(channels, other.channels, [](const auto& own, const auto& others) {
    return std::ranges::equal(own, others,
                              [](int a, int b) { return std::abs(a - b) < full / 255; });
  });
}

Date today() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  localtime_r(&now, &local);
  return std::chrono::year{1900 + local.tm_year} / (local.tm_mon + 1) / local.tm_mday;
}

std::string iso_text(Date date) {
  return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()});
}

Date read_date(const Setting& setting) {
  int year = 0;
  int month = 0;
  int day = 0;
  char dash = 0;
  std::istringstream(setting.text()) >> year >> dash >> month >> dash >> day;
  const Date date = std::chrono::year{year} / month / day;
  if (!date.ok() || year < 1000 || iso_text(date) != setting.word())
    setting.refuse(fmt::format("'{}' is not a date", setting.text()), "Write it as 2026-03-31");
  return date;
}

Gamma read_gamma(const Setting& gamma, int bits, const std::filesystem::path& folder) {
  gamma.allow({"source", "exponent", "black", "white", "table", "readings", "date", "ramp", "meter",
               "linearity_error"});
  Gamma result{read_curve(gamma, bits, folder), read_calibration(gamma)};
  if (gamma["source"].one_of({"assumed", "measured"}) == 0) result.calibration.reset();
  return result;
}

std::string gamma_lines(const Calibration& calibration,
                        std::span<const GammaCurve::Reading> readings) {
  std::string lines = fmt::format("gamma:\n  source: measured\n  date: {}\n  meter: {}\n",
                                  iso_text(calibration.date.value()), calibration.meter);
  if (calibration.linearity_error)
    lines += fmt::format("  linearity_error: {:.2f}%\n", 100 * *calibration.linearity_error);
  if (calibration.ramp.matches(Ramp::linear())) {
    lines += "  ramp: linear\n";
  } else {
    lines += "  ramp:\n";
    for (std::size_t channel = 0; channel < channel_names.size(); ++channel) {
      lines += fmt::format("    {}: [{}]\n", channel_names[channel],
                           fmt::join(calibration.ramp.channels[channel], ", "));
    }
  }
  lines += "  readings:\n";
  for (const auto& [level, luminance] : readings)
    lines += fmt::format("    {}: {} cd/m2\n", level, luminance.value);
  return lines;
}

std::string with_gamma(const Source& rig, const std::string& lines) {
  const Setting settings = Setting::parse(rig);
  std::string before;
  std::string after;
  bool found = false;
  bool past = false;
  std::istringstream text(rig.text);
  for (std::string line; std::getline(text, line);) {
    const bool aside = trimmed(line).empty() || line.starts_with('#');
    const bool starts = lower_case(trimmed(line.substr(0, line.find(':')))) == "gamma";
    const bool inner = line.starts_with(' ') || line.starts_with('}');
    past = past || (found && !aside && !inner);
    found = found || (starts && !inner);
    (found ? after : before) += line + '\n';
    // Blank lines and comments stay only if they come after the gamma's last line.
    if (found && !past && !aside) after.clear();
  }
  if (!found && settings.find("gamma") != nullptr) {
    settings["gamma"].refuse("limen cannot replace it in a file laid out like this",
                             "Start each setting of the rig at the beginning of a line");
  }
  return before + lines + after;
}

}  // namespace limen
